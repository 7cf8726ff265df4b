#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

struct DatabaseOptions {
  // Replaces the database's clock, for tests. Any thread may call it.
  std::function<absl::Time()> clock;
};

// A registry's database, with this build's schema. Nothing here ever repeats a URL, since it may
// hold a password.
class Database {
 public:
  // `location` is a PostgreSQL URL, ":memory:", or the path of a SQLite file, which is made if it
  // is missing, is readable by its owner only, and is kept from other registries while this lasts.
  // Refuses with `invalid_database`, `database_in_use`, `newer_schema` or `database_unavailable`.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& location,
                                                        DatabaseOptions options = {});

  virtual ~Database() = default;

  // Another connection, which must not outlive this. In memory, a read waits for any other
  // connection's transaction.
  virtual std::unique_ptr<Store> Connect() = 0;

  // Whether other registries may be using it too.
  virtual bool shared() const = 0;

  // For the log: the file's path, "PostgreSQL" or "memory".
  virtual const std::string& name() const = 0;
};

}  // namespace darkforest::registry
