#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/game/limits.h"
#include "common/game/roles.h"
#include "common/rpc/crowd_watch.h"
#include "common/rpc/rate_limiter.h"
#include "common/system/ip_address.h"

namespace darkforest {

// Decides which calls reach a handler: by the method's rule, and by the limits on tokens and peers.
//
// A call that needs a token counts against that token, so that players behind one address do not
// share a limit. A call open to all counts against its peer, which is the address that it came
// from. The admin, the host, a runner and a trusted proxy's own calls have no limit. Not
// thread-safe.
class Gate {
 public:
  struct Options {
    std::optional<Bytes32> admin_token_hash;
    std::optional<Bytes32> host_token_hash;
    TrustedProxies proxies;
    std::optional<Bytes32> runner_token_hash;
  };

  // What is known of a call as it arrives.
  struct Arrival {
    absl::string_view authorization;
    absl::string_view forwarded_for;
    // A function, because gRPC gives the address as text, and most calls need not parse it.
    absl::FunctionRef<IpAddress()> peer;
    absl::Time now;
  };

  // Which limits an open stream counts against. It must not move until CloseStream.
  struct StreamTicket {
    // Ends the stream. Set by its owner.
    std::function<void(const absl::Status&)> turn_out;
    std::optional<Bytes32> token;
    std::optional<IpAddress> public_peer;
    std::optional<IpAddress> silent_peer;
    std::list<StreamTicket*>::iterator place_in_line;
  };

  explicit Gate(Options options) : options_(std::move(options)) {}

  // Refuses with `missing_token`, `invalid_token`, `wrong_role` or `too_many_calls`. A method that
  // is open to all may have a further limit on each peer, `method_limit`, with its own reason.
  absl::StatusOr<Caller> Admit(const AccessRule& rule, const Arrival& arrival,
                               RateLimiter* method_limit = nullptr);

  // Counts a stream that Admit let in. Refuses with `too_many_streams`. Until EndWait, the stream
  // is waiting for its first message. If too many from its address are, the oldest is ended rather
  // than this one refused, so that silent streams cannot lock out others at the same address.
  absl::Status OpenStream(const Caller& caller, const Arrival& arrival, StreamTicket& ticket);
  void EndWait(StreamTicket& ticket);
  void CloseStream(StreamTicket& ticket);

  const TrustedProxies& proxies() const { return options_.proxies; }

 private:
  absl::StatusOr<Caller> Identify(const AccessRule& rule, absl::string_view authorization) const;
  absl::Status CountPublicCall(const Caller& caller, const Arrival& arrival,
                               RateLimiter* method_limit);
  void BeginWait(const IpAddress& peer, StreamTicket& ticket);
  // The address that a call counts against; nothing for a trusted proxy's own call.
  std::optional<IpAddress> LimitedPeer(const Arrival& arrival) const;

  Options options_;
  RateLimiter calls_by_token_{
      {"too_many_calls", limits::kCallBurstPerToken, limits::kCallRatePerToken}};
  RateLimiter calls_by_peer_{
      {"too_many_calls", limits::kCallBurstPerPeer, limits::kCallRatePerPeer}};
  absl::flat_hash_map<Bytes32, int> streams_by_token_;
  absl::flat_hash_map<IpAddress, int> public_streams_;
  absl::node_hash_map<IpAddress, std::list<StreamTicket*>> silent_streams_;
  CrowdWatch crowds_;
};

}  // namespace darkforest
