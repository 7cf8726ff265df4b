#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "common/game/stream.h"
#include "common/rpc/calls.h"
#include "common/rpc/event_loop.h"
#include "common/rpc/listen_options.h"
#include "common/rpc/rate_limiter.h"

namespace darkforest {

class Metrics;

struct RpcServerOptions {
  ListenOptions listen;
  // Of the tokens that belong to no season, where this server knows them.
  std::optional<Bytes32> admin_token_hash;
  std::optional<Bytes32> host_token_hash;
  // Zeros let no runner in. If it is unset, the service must identify runners itself.
  std::optional<Bytes32> runner_token_hash;
  // Adds a plaintext port on loopback, for clients in the same process: see local_address().
  bool local_port = false;
};

// How one method differs from the usual.
struct MethodOptions {
  // The size of a request. 0 means limits::kRequestBytes for the admin or the host, and otherwise
  // limits::kPlayerMessageBytes: large ones would delay the loop, and a queue of them fill memory.
  size_t most_bytes = 0;
  // Unless it is 0, how many fields a request may have, at any depth. A large request of tiny
  // fields would otherwise take many times its size in memory, and hold up the loop.
  int most_fields = 0;
  // For a method that is open to all: a limit of its own, besides that on all of a peer's calls.
  std::optional<CallRate> rate_per_peer;
  // Whether an empty response means nothing, and so can keep a quiet stream open.
  bool keeps_alive = true;
  // Whether each message of a stream counts as a call, for a handler that does not pace them.
  bool counts_messages = false;
  // The file that declares the method, if its request's type is in another.
  const google::protobuf::FileDescriptor* file = nullptr;
};

// A gRPC server on one event loop, with TLS, roles, limits, health, reflection and the operations
// port. A method is named by its request's type, so no generated gRPC code is needed:
//
//   DF_ASSIGN_OR_RETURN(std::unique_ptr<RpcServer> server, RpcServer::Create(options));
//   server->OnUnary<FooRequest, FooResponse>(
//       kAnyone, [](FooRequest& request, Reply<FooResponse> reply) { ... });
//   server->OnStream<BarRequest>(
//       v1::ROLE_PLAYER, [](BarRequest& first, std::shared_ptr<Stream> stream) { ... });
//   DF_RETURN_IF_ERROR(server->Start());
//
// Handlers run on the loop, and may move from the request. To shut down, call Stop, then destroy
// whatever holds a Reply, Stream, Timer or RpcClient, and then the server.
class RpcServer {
 public:
  // Refuses what CheckGrpcListen does.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Create(RpcServerOptions options);

  virtual ~RpcServer() = default;

  template <typename Request, typename Response>
  void OnUnary(v1::Role role, std::function<void(Request&, Reply<Response>)> handler,
               const MethodOptions& options = {}) {
    AddMethod(Request::default_instance(), role, options,
              [handler = std::move(handler)](google::protobuf::Message& request,
                                             std::shared_ptr<UnaryCall> call) {
                handler(static_cast<Request&>(request), Reply<Response>(std::move(call)));
              });
  }

  // For both kinds of stream. The handler runs once the first message has come.
  template <typename Request>
  void OnStream(v1::Role role, std::function<void(Request&, std::shared_ptr<Stream>)> handler,
                const MethodOptions& options = {}) {
    AddMethod(Request::default_instance(), role, options,
              [handler = std::move(handler)](google::protobuf::Message& first,
                                             std::shared_ptr<Stream> stream) {
                handler(static_cast<Request&>(first), std::move(stream));
              });
  }

  // Opens the ports, starts the loop and logs "listening on HOST:PORT". Refuses with
  // `cannot_listen`.
  virtual absl::Status Start() = 0;

  // Ends every open call with `shutting_down` and stops the loop, within half a second. Not for
  // the loop's thread. The destructor calls it.
  virtual void Stop() = 0;

  // What /readyz and gRPC's health check say; true at first. Any thread may call.
  virtual void SetReady(bool ready) = 0;

  virtual EventLoop& loop() = 0;
  virtual Metrics& metrics() = 0;

  // After Start, each as "host:port": where it listens, what others should be told, and the port of
  // `local_port`.
  virtual std::string address() const = 0;
  virtual std::string advertised_address() const = 0;
  virtual std::string local_address() const = 0;

  using UnaryHandler = std::function<void(google::protobuf::Message&, std::shared_ptr<UnaryCall>)>;
  using StreamHandler = std::function<void(google::protobuf::Message&, std::shared_ptr<Stream>)>;
  using Handler = std::variant<UnaryHandler, StreamHandler>;

 private:
  virtual void AddMethod(const google::protobuf::Message& request, v1::Role role,
                         const MethodOptions& options, Handler handler) = 0;
};

}  // namespace darkforest
