#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/rpc/event_loop.h"
#include "common/rpc/sockets.h"
#include "common/system/ip_address.h"

namespace darkforest {

// Closes two kinds of connection, which gRPC would keep until its memory ran out:
//
// - those with the largest hoards, once all hoards pass limits::kHoardedBytes. A hoard is what gRPC
//   holds for a connection: requests that it never finishes, and replies that it never reads;
// - an address's connections with no stream open, past limits::kIdleConnectionsPerPeer. The Gate
//   bounds those with one.
//
// It works beneath gRPC, on the process's sockets, because gRPC 1.51 and 1.83 offer no other way:
//
// - ResourceQuota bounds memory, but once it is reached gRPC ends innocent callers' streams too.
// - max_connection_idle_ms bounds time, not number. max_allowed_incoming_connections, which 1.51
//   lacks, is one total that a single address can use up.
// - No call tells how much of a message has arrived, or closes a connection.
// - Accepting connections ourselves would replace only the listing: gRPC then owns each descriptor,
//   and does not say when it closes one. Relaying the bytes would double the system calls.
//
// A thread of its own lists the sockets. Only the loop's thread may call.
class ConnectionWatch {
 public:
  using Sockets = std::vector<AcceptedSocket>;

  // What one connection's calls have done. Bytes that its socket received, and that no call
  // explains, are unfinished requests. The constants allow for HTTP/2's and TLS's own bytes.
  struct Account {
    void AddCall() { explained += 512; }
    void AddReceived(size_t bytes) { explained += bytes + bytes / 64 + 96; }
    void BeginSending(size_t bytes) {
      explained += bytes / 256 + 48;
      unsent += bytes;
    }
    void EndSending(size_t bytes) { unsent -= bytes; }

    // How many of the bytes that it has sent became calls and messages.
    int64_t explained = 0;
    // The bytes of replies that gRPC has yet to send.
    int64_t unsent = 0;
    int open_streams = 0;
    // The admin's and the hosts' connections are never cut.
    bool is_trusted = false;
  };

  ConnectionWatch(EventLoop& loop, const TrustedProxies& proxies)
      : loop_(loop), proxies_(proxies) {}

  // Begins to watch the connections to `port`.
  void Start(uint16_t port);

  const std::shared_ptr<Account>& AccountOf(const Endpoint& peer);

  // Which of `sockets`, which are all that are open, to cut off.
  Sockets Inspect(const Sockets& sockets);

 private:
  void ListSockets(const std::stop_token& stop, uint16_t port);
  void FindIdlers(const Sockets& sockets, Sockets& found) const;
  void FindHoarders(const Sockets& sockets, Sockets& found);
  void ForgetClosed(const Sockets& sockets);

  EventLoop& loop_;
  const TrustedProxies& proxies_;
  absl::flat_hash_map<Endpoint, std::shared_ptr<Account>> accounts_;
  std::atomic<bool> has_cut_hoarders_ = false;
  std::jthread lister_;
};

}  // namespace darkforest
