#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "absl/status/status.h"
#include "common/game/roles.h"
#include "common/rpc/metrics.h"
#include "common/rpc/rpc_server.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/support/byte_buffer.h"

namespace darkforest {

class RawService;

// One RPC that a server offers. Only the loop's thread touches it.
struct Method {
  bool streams() const { return std::holds_alternative<RpcServer::StreamHandler>(handler); }

  // Parses `buffer` into `request`. Refuses with `message_too_large` or `invalid_message`.
  absl::Status Parse(grpc::ByteBuffer& buffer, bool trusted = false);

  prometheus::Counter& CallsEndedWith(absl::StatusCode code, Metrics& metrics);

  AccessRule rule;
  MethodOptions options;
  std::string path;
  std::optional<RateLimiter> peer_limit;
  // Reused by every call, since handlers run one at a time.
  std::unique_ptr<google::protobuf::Message> request;
  RpcServer::Handler handler;

  RawService* service = nullptr;
  int index_in_service = 0;
  std::array<prometheus::Counter*, 17> calls_by_code = {};
};

// Registers methods with gRPC as generated code does, but over raw bytes, so that one unary call
// and one stream serve every method.
//
// That takes two types from `grpc::internal`, which all generated code names too. Neither public
// way fits. A generated service hides a server stream until its first message comes, so silent ones
// could not be limited. AsyncGenericService has one queue of new calls for all methods, not one
// each, so a match's ticks would wait behind a flood of public calls.
class RawService : public grpc::Service {
 public:
  void Add(Method& method);

  using Service::RequestAsyncBidiStreaming;
  using Service::RequestAsyncUnary;

 private:
  int methods_ = 0;
};

}  // namespace darkforest
