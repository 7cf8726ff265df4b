#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "common/core/bytes.h"
#include "common/serving/calls.h"
#include "common/serving/event_loop.h"
#include "common/serving/listen_options.h"

namespace darkforest {

class Metrics;

struct RpcServerOptions {
  ListenOptions listen;
  // Of the two tokens that belong to no season, where this server knows them.
  std::optional<Bytes32> admin_token_hash;
  std::optional<Bytes32> host_token_hash;
  // Drops the need for a player's token, for a server that has no registry to ask.
  bool players_need_no_token = false;
  // Adds a plaintext port on loopback, for clients in the same process: see local_address().
  bool local_port = false;
};

// A gRPC server on one event loop, with TLS, roles, limits, health, reflection and the operations
// port. A method is named by its request's type, so no generated gRPC code is needed:
//
//   DF_ASSIGN_OR_RETURN(std::unique_ptr<RpcServer> server, RpcServer::Create(options));
//   server->OnUnary<v1::CheckInRequest, v1::CheckInResponse>(
//       [](v1::CheckInRequest& request, Reply<v1::CheckInResponse> reply) { ... });
//   server->OnStream<v1::PlayRequest>(
//       [](v1::PlayRequest& first, std::shared_ptr<Stream> stream) { ... });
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
  void OnUnary(std::function<void(Request&, Reply<Response>)> handler) {
    AddUnary(Request::default_instance(),
             [handler = std::move(handler)](google::protobuf::Message& request,
                                            std::shared_ptr<UnaryCall> call) {
               handler(static_cast<Request&>(request), Reply<Response>(std::move(call)));
             });
  }

  // For both kinds of stream. The handler runs once the first message has come.
  template <typename Request>
  void OnStream(std::function<void(Request&, std::shared_ptr<Stream>)> handler) {
    AddStream(Request::default_instance(),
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

 private:
  virtual void AddUnary(const google::protobuf::Message& request, UnaryHandler handler) = 0;
  virtual void AddStream(const google::protobuf::Message& request, StreamHandler handler) = 0;
};

}  // namespace darkforest
