#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "common/serving/event_loop.h"

namespace darkforest {

// Cuts off connections that fill the server's memory with messages they never finish.
//
// gRPC buffers a message until it is whole, and when its memory quota runs out it ends innocent
// streams too. So when the process has grown by much, this compares what
// each socket has received with what came of it, and closes those that are far ahead. Only the
// loop's thread may call.
class HoardWatch {
 public:
  // What came of one connection's bytes. The allowances are for HTTP/2's and TLS's own.
  struct Account {
    void AddCall(size_t metadata_bytes) { explained += metadata_bytes + 256; }
    void AddReceived(size_t bytes) { explained += bytes + bytes / 64 + 96; }
    void AddSent(size_t bytes) { explained += bytes / 256 + 48; }

    absl::Time opened_at = EventLoop::Now();
    int64_t explained = 0;
    // The admin's and the hosts' connections are never cut.
    bool is_trusted = false;
  };

  explicit HoardWatch(EventLoop& loop) : timer_(loop, [this] { Check(); }) {}

  // Begins to watch the connections to `port`.
  void Start(uint16_t port);

  // `peer` is gRPC's name for the connection's other end.
  const std::shared_ptr<Account>& AccountOf(const std::string& peer);

 private:
  void Check();
  void Inspect();

  Timer timer_;
  uint16_t port_ = 0;
  absl::flat_hash_map<std::string, std::shared_ptr<Account>> accounts_;
  // Since the last inspection.
  int64_t least_resident_bytes_ = INT64_MAX;
  size_t accounts_kept_ = 0;
  bool has_just_cut_ = false;
};

}  // namespace darkforest
