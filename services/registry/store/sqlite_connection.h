#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include "services/registry/store/sql_connection.h"

namespace darkforest::registry {

// A lock that is given in the order it was asked for. SQLite's own makes a waiting writer sleep and
// try again, so a busy log could keep a tick out for seconds.
class FifoLock {
 public:
  void Lock();
  void Unlock();

 private:
  std::mutex mutex_;
  std::condition_variable passed_;
  uint64_t asked_ = 0;
  uint64_t served_ = 0;
};

// What the connections to one SQLite database share.
struct SqliteFile {
  // Of a file that exists; or, with `in_memory`, a name that starts with a slash.
  std::string path;
  bool in_memory = false;
  std::shared_ptr<FifoLock> lock = std::make_shared<FifoLock>();
};

std::unique_ptr<SqlConnection> ConnectToSqlite(SqliteFile file);

}  // namespace darkforest::registry
