#include "common/rpc/dispatcher.h"

#include <string>
#include <utility>

#include "common/base/status.h"
#include "common/rpc/sockets.h"

namespace darkforest {
namespace {

absl::Status ShuttingDown() {
  return Refusal(absl::StatusCode::kUnavailable, "shutting_down",
                 "this server is stopping; try again in a moment");
}

// The last value under `key`, which for x-forwarded-for is the nearest proxy's.
absl::string_view MetadataValue(const grpc::ServerContext& context, const char* key) {
  const auto [first, end] = context.client_metadata().equal_range(key);
  if (first == end) return {};
  const grpc::string_ref value = std::prev(end)->second;
  return {value.data(), value.size()};
}

}  // namespace

Dispatcher::Dispatcher(EventLoop& loop, Gate gate, Metrics& metrics)
    : loop_(loop),
      gate_(std::move(gate)),
      metrics_(metrics),
      connections_(loop, gate_.proxies()),
      second_(loop, [this] { EverySecond(); }) {
  second_.SetAfter(absl::Seconds(1));
}

void Dispatcher::AwaitCall(Method& method) {
  calls_.push_front(method.streams() ? NewStreamCall(*this, method) : NewUnaryCall(*this, method));
  calls_.front()->entry_ = calls_.begin();
  calls_.front()->Accept();
}

std::shared_ptr<ConnectionWatch::Account> Dispatcher::AccountFor(
    const grpc::ServerContext& context) {
  std::shared_ptr<ConnectionWatch::Account> account =
      connections_.AccountOf(Endpoint::FromGrpcPeer(context.peer()));
  account->AddCall();
  return account;
}

absl::StatusOr<Caller> Dispatcher::Admit(Method& method, const grpc::ServerContext& context,
                                         Gate::StreamTicket* ticket) {
  if (draining_) return ShuttingDown();
  const auto peer = [&context] { return Endpoint::FromGrpcPeer(context.peer()).address; };
  const Gate::Arrival arrival = {.authorization = MetadataValue(context, "authorization"),
                                 .forwarded_for = MetadataValue(context, "x-forwarded-for"),
                                 .peer = peer,
                                 .now = EventLoop::Now()};
  RateLimiter* const method_limit = method.peer_limit ? &*method.peer_limit : nullptr;
  DF_ASSIGN_OR_RETURN(Caller caller, gate_.Admit(method.rule, arrival, method_limit));
  if (ticket != nullptr) DF_RETURN_IF_ERROR(gate_.OpenStream(caller, arrival, *ticket));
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
