#pragma once

#include <functional>
#include <list>
#include <memory>

#include "absl/status/status.h"
#include "common/rpc/connection_watch.h"
#include "common/rpc/event_loop.h"
#include "common/rpc/gate.h"
#include "common/rpc/method.h"
#include "common/rpc/metrics.h"
#include "grpcpp/server_context.h"

namespace darkforest {

// One call, from when we ask gRPC for it until its last operation completes.
class ServerCall {
 public:
  virtual ~ServerCall() = default;

  // Asks gRPC for the next call of its method.
  virtual void Accept() = 0;

  // Ends it without its handler, for a limit or a shutdown, unless it is ending already.
  virtual void Abort(const absl::Status& status) = 0;

  virtual void OnSecond() {}

 private:
  friend class Dispatcher;
  std::list<std::shared_ptr<ServerCall>>::iterator entry_;
};

// Owns a server's calls, and has what they share. Only the loop's thread may call.
class Dispatcher {
 public:
  Dispatcher(EventLoop& loop, Gate gate, Metrics& metrics);

  // Asks gRPC for the next call of `method`.
  void AwaitCall(Method& method);

  // Adds a new call to the account of its connection, and returns that account.
  std::shared_ptr<ConnectionWatch::Account> AccountFor(const grpc::ServerContext& context);

  // Who made the call, if it may go on. For a stream, also fills `ticket`.
  absl::StatusOr<Caller> Admit(Method& method, const grpc::ServerContext& context,
                               Gate::StreamTicket* ticket = nullptr);

  void Count(Method& method, absl::StatusCode code);

  // Lets go of a call that has no operation left, which may destroy it.
  void Release(ServerCall& call);

  // Ends every call, and each one that comes later. `on_idle` runs once none is left, which is
  // after the gRPC server has shut down.
  void Drain(std::function<void()> on_idle);

  EventLoop& loop() { return loop_; }
  grpc::ServerCompletionQueue* queue() {
    return static_cast<grpc::ServerCompletionQueue*>(&loop_.queue());
  }
  Gate& gate() { return gate_; }
  ConnectionWatch& connections() { return connections_; }

 private:
  void EverySecond();

  EventLoop& loop_;
  Gate gate_;
  Metrics& metrics_;
  ConnectionWatch connections_;
  std::list<std::shared_ptr<ServerCall>> calls_;
  Timer second_;
  bool draining_ = false;
  std::function<void()> on_idle_;
};

std::shared_ptr<ServerCall> NewUnaryCall(Dispatcher& dispatcher, Method& method);
std::shared_ptr<ServerCall> NewStreamCall(Dispatcher& dispatcher, Method& method);

}  // namespace darkforest
