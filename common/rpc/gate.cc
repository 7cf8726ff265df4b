#include "common/rpc/gate.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/base/enum_word.h"
#include "common/base/status.h"
#include "common/game/token.h"

namespace darkforest {
namespace {

constexpr absl::string_view kBearer = "Bearer ";
constexpr absl::string_view kProxyAdvice =
    ". If it is a proxy, the operator can name it with --trusted-proxy";

absl::Status TooOften(absl::string_view who, const CallRate& rate, absl::string_view advice = "") {
  return Refusal(absl::StatusCode::kResourceExhausted, rate.reason, who, " may make ", rate.burst,
                 " at once and then ", rate.per_second, " a second; slow down and try again",
                 advice);
}

absl::Status TooManyStreams(absl::string_view who, int most, absl::string_view kind,
                            absl::string_view advice = "") {
  return Refusal(absl::StatusCode::kResourceExhausted, "too_many_streams", who, " may hold ", most,
                 " ", kind, "; close some", advice);
}

bool CountUpTo(int most, int& count) {
  if (count >= most) return false;
  ++count;
  return true;
}

template <typename Key>
void Uncount(absl::flat_hash_map<Key, int>& counts, std::optional<Key>& key) {
  if (key && --counts[*key] == 0) counts.erase(*key);
  key.reset();
}

}  // namespace

absl::StatusOr<Caller> Gate::Admit(const AccessRule& rule, const Arrival& arrival,
                                   RateLimiter* method_limit) {
  DF_ASSIGN_OR_RETURN(Caller caller, Identify(rule, arrival.authorization));
  if (caller.role != v1::ROLE_UNSPECIFIED) {
    DF_RETURN_IF_ERROR(caller.Permit(caller.role));
  } else if (rule.role == kAnyone) {
    DF_RETURN_IF_ERROR(CountPublicCall(caller, arrival, method_limit));
  } else if (rule.role == v1::ROLE_ADMIN || rule.role == v1::ROLE_HOST ||
             (rule.role == v1::ROLE_RUNNER && options_.runner_token_hash)) {
    const bool has_none = rule.role == v1::ROLE_RUNNER && options_.runner_token_hash == Bytes32{};
    return Refusal(absl::StatusCode::kPermissionDenied, "wrong_role", rule.method, " takes the ",
                   EnumWord(rule.role), "'s token, and ",
                   has_none ? "this server has none; start it with --runner-token-file"
                            : "this is not it; check which token you sent");
  } else if (!calls_by_token_.Admit(*caller.token_hash, arrival.now)) {
    return TooOften("one token", calls_by_token_.rate());
  }
  return caller;
}

absl::StatusOr<Caller> Gate::Identify(const AccessRule& rule,
                                      absl::string_view authorization) const {
  Caller caller{.rule = rule};
  if (authorization.empty() && rule.role == kAnyone) return caller;
  if (!absl::StartsWithIgnoreCase(authorization, kBearer)) {
    return Refusal(absl::StatusCode::kUnauthenticated, "missing_token", rule.method,
                   " got no token; send it as the metadata \"authorization: Bearer TOKEN\"");
  }
  DF_ASSIGN_OR_RETURN(caller.token_hash,
                      HashToken(absl::StripAsciiWhitespace(authorization.substr(kBearer.size()))));
  if (caller.token_hash == options_.admin_token_hash) caller.role = v1::ROLE_ADMIN;
  if (caller.token_hash == options_.host_token_hash) caller.role = v1::ROLE_HOST;
  if (caller.token_hash == options_.runner_token_hash) caller.role = v1::ROLE_RUNNER;
  return caller;
}

absl::Status Gate::CountPublicCall(const Caller& caller, const Arrival& arrival,
                                   RateLimiter* method_limit) {
  const std::optional<IpAddress> peer = LimitedPeer(arrival);
  if (!peer) return absl::OkStatus();
  for (RateLimiter* limit : {&calls_by_peer_, method_limit}) {
    if (limit != nullptr && !limit->Admit(*peer, arrival.now)) {
      crowds_.Refused(*peer, caller.token_hash, limit == method_limit, arrival.now);
      return TooOften("one address", limit->rate(), kProxyAdvice);
    }
  }
  return absl::OkStatus();
}

std::optional<IpAddress> Gate::LimitedPeer(const Arrival& arrival) const {
  const IpAddress client = options_.proxies.ClientOf(arrival.peer(), arrival.forwarded_for);
  if (options_.proxies.Contains(client)) return std::nullopt;
  return client.Subscriber();
}

absl::Status Gate::OpenStream(const Caller& caller, const Arrival& arrival, StreamTicket& ticket) {
  if (caller.role != v1::ROLE_UNSPECIFIED) return absl::OkStatus();
  const std::optional<IpAddress> peer = LimitedPeer(arrival);
  if (caller.rule.role != kAnyone) {
    if (!CountUpTo(limits::kStreamsPerToken, streams_by_token_[*caller.token_hash])) {
      return TooManyStreams("one token", limits::kStreamsPerToken, "streams");
    }
    ticket.token = caller.token_hash;
  } else if (peer) {
    if (!CountUpTo(limits::kPublicStreamsPerPeer, public_streams_[*peer])) {
      crowds_.Refused(*peer, caller.token_hash, /*each_a_newcomer=*/false, arrival.now);
      return TooManyStreams("one address", limits::kPublicStreamsPerPeer, "public streams",
                            kProxyAdvice);
    }
    ticket.public_peer = peer;
  }
  if (peer) BeginWait(*peer, ticket);
  return absl::OkStatus();
}

void Gate::BeginWait(const IpAddress& peer, StreamTicket& ticket) {
  std::list<StreamTicket*>& line = silent_streams_[peer];
  ticket.silent_peer = peer;
  ticket.place_in_line = line.insert(line.end(), &ticket);
  if (std::cmp_less_equal(line.size(), limits::kSilentStreamsPerPeer)) return;
  StreamTicket& oldest = *line.front();
  EndWait(oldest);
  oldest.turn_out(TooManyStreams("one address", limits::kSilentStreamsPerPeer,
                                 "streams that have yet to send a message", kProxyAdvice));
}

void Gate::EndWait(StreamTicket& ticket) {
  if (!ticket.silent_peer) return;
  const auto line = silent_streams_.find(*ticket.silent_peer);
  line->second.erase(ticket.place_in_line);
  if (line->second.empty()) silent_streams_.erase(line);
  ticket.silent_peer.reset();
}

void Gate::CloseStream(StreamTicket& ticket) {
  EndWait(ticket);
  Uncount(streams_by_token_, ticket.token);
  Uncount(public_streams_, ticket.public_peer);
}

}  // namespace darkforest
