#include "common/rpc/method.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/rpc/wire.h"

namespace darkforest {

absl::Status Method::Parse(grpc::ByteBuffer& buffer, bool trusted) {
  const size_t most_bytes =
      std::max<size_t>(options.most_bytes, trusted ? limits::kRequestBytes : 0);
  if (const size_t bytes = buffer.Length(); bytes > most_bytes) {
    buffer.Clear();
    return Refusal(absl::StatusCode::kResourceExhausted, "message_too_large", "a message to ",
                   rule.method, " may have ", most_bytes, " bytes, and this one has ", bytes);
  }
  if (ParseBuffer(buffer, *request)) return absl::OkStatus();
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_message", "this is not a ",
                 request->GetTypeName(), ", or has a string that is not UTF-8");
}

prometheus::Counter& Method::CallsEndedWith(absl::StatusCode code, Metrics& metrics) {
  prometheus::Counter*& counter = calls_by_code.at(static_cast<size_t>(code));
  if (counter == nullptr) {
    counter = &metrics.Counter(
        "darkforest_rpcs_total", "Calls that have ended, by status code.",
        {{"method", std::string(rule.method)}, {"code", absl::StatusCodeToString(code)}});
  }
  return *counter;
}

void RawService::Add(Method& method) {
  using grpc::internal::RpcMethod;
  // A server stream is a bidirectional one whose caller sends one message.
  const auto type = method.streams() ? RpcMethod::BIDI_STREAMING : RpcMethod::NORMAL_RPC;
  AddMethod(new grpc::internal::RpcServiceMethod(method.path.c_str(), type, nullptr));
  MarkMethodRaw(methods_);
  method.service = this;
  method.index_in_service = methods_++;
}

}  // namespace darkforest
