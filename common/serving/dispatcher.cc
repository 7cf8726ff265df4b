#include "common/serving/dispatcher.h"

#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "common/core/status.h"

namespace darkforest {
namespace {

absl::Status ShuttingDown() {
  return Refusal(absl::StatusCode::kUnavailable, "shutting_down",
                 "this server is stopping; try again in a moment");
}

// The last value under `key`, which for x-forwarded-for is the nearest proxy's.
absl::string_view MetadataValue(const grpc::ServerContext& context, grpc::string_ref key) {
  const auto [first, end] = context.client_metadata().equal_range(key);
  if (first == end) return {};
  const grpc::string_ref value = std::prev(end)->second;
  return {value.data(), value.size()};
}

// gRPC writes "ipv4:10.0.0.1:5000" or "ipv6:%5B::1%5D:5000".
IpAddress PeerOf(const grpc::ServerContext& context) {
  const std::string uri = context.peer();
  const size_t start = uri.find(':') + 1;
  const std::string host =
      absl::StrReplaceAll(uri.substr(start, uri.rfind(':') - start), {{"%5B", ""}, {"%5D", ""}});
  return IpAddress::Parse(host).value_or(IpAddress{});
}

}  // namespace

Dispatcher::Dispatcher(EventLoop& loop, Gate gate, Metrics& metrics)
    : loop_(loop),
      gate_(std::move(gate)),
      metrics_(metrics),
      second_(loop, [this] { EverySecond(); }) {
  second_.SetAfter(absl::Seconds(1));
}

void Dispatcher::AwaitCall(Method& method) {
  calls_.push_front(method.on_unary ? NewUnaryCall(*this, method) : NewStreamCall(*this, method));
  calls_.front()->entry_ = calls_.begin();
  calls_.front()->Accept();
}

absl::StatusOr<Caller> Dispatcher::Admit(const Method& method, const grpc::ServerContext& context,
                                         Gate::StreamTicket* ticket) {
  if (draining_) return ShuttingDown();
  if (!method.rule) {
    return Refusal(absl::StatusCode::kPermissionDenied, "no_access_rule", "nobody may call ",
                   method.name, " until it has a rule in the table of roles");
  }
  const auto peer = [&context] { return PeerOf(context); };
  const Gate::Arrival arrival = {.authorization = MetadataValue(context, "authorization"),
                                 .forwarded_for = MetadataValue(context, "x-forwarded-for"),
                                 .peer = peer,
                                 .now = EventLoop::Now()};
  DF_ASSIGN_OR_RETURN(Caller caller, gate_.Admit(*method.rule, arrival));
  if (ticket != nullptr) {
    DF_ASSIGN_OR_RETURN(*ticket, gate_.OpenStream(caller, arrival));
  }
  return caller;
}

void Dispatcher::Count(Method& method, absl::StatusCode code) {
  method.CallsEndedWith(code, metrics_).Increment();
}

void Dispatcher::Release(ServerCall& call) {
  calls_.erase(call.entry_);
  if (calls_.empty() && on_idle_) std::exchange(on_idle_, nullptr)();
}

void Dispatcher::Drain(std::function<void()> on_idle) {
  draining_ = true;
  on_idle_ = std::move(on_idle);
  for (const std::shared_ptr<ServerCall>& call : calls_) call->Abort(ShuttingDown());
}

void Dispatcher::EverySecond() {
  for (const std::shared_ptr<ServerCall>& call : calls_) call->OnSecond();
  second_.SetAfter(absl::Seconds(1));
}

}  // namespace darkforest
