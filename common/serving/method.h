#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "common/core/roles.h"
#include "common/serving/metrics.h"
#include "common/serving/rpc_server.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/support/byte_buffer.h"

namespace darkforest {

class RawService;

// One RPC that a server offers. Only the loop's thread touches it.
struct Method {
  // Parses `buffer` into `request`. Refuses with `message_too_large` or `invalid_message`.
  absl::Status Parse(grpc::ByteBuffer& buffer);

  prometheus::Counter& CallsEndedWith(absl::StatusCode code, Metrics& metrics);

  // Such as "RegistryService.CheckIn".
  std::string name;
  std::string path;
  std::optional<AccessRule> rule;
  size_t most_bytes = 0;
  // Reused by every call, since handlers run one at a time.
  std::unique_ptr<google::protobuf::Message> request;
  // Exactly one is set.
  RpcServer::UnaryHandler on_unary;
  RpcServer::StreamHandler on_stream;
  // Whether an empty response means nothing, and so can keep a quiet stream open.
  bool keeps_alive = true;
  // Whether each message of a stream counts as a call, for a handler that does not pace them
  // itself.
  bool counts_messages = false;

  RawService* service = nullptr;
  int index_in_service = 0;
  std::array<prometheus::Counter*, 17> calls_by_code = {};
};

// What generated code would register with gRPC, but over raw bytes, so that it is compiled once.
class RawService : public grpc::Service {
 public:
  void Add(Method& method);

  using Service::RequestAsyncBidiStreaming;
  using Service::RequestAsyncUnary;

 private:
  int methods_ = 0;
};

}  // namespace darkforest
