#include "common/rpc/method.h"

#include <algorithm>
#include <cstdint>

#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/rpc/wire.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"
#include "grpcpp/support/proto_buffer_reader.h"

namespace darkforest {
namespace {

using google::protobuf::internal::WireFormatLite;

// Takes each field up to the input's limit from `left`, until that is below 0. It stops at any
// damage, which the parser then reports.
void CountFields(google::protobuf::io::CodedInputStream& input,
                 const google::protobuf::Descriptor& type, int& left) {
  for (uint32_t tag = input.ReadTag(); tag != 0 && --left >= 0; tag = input.ReadTag()) {
    const auto* field = type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag));
    const WireFormatLite::WireType wire_type = WireFormatLite::GetTagWireType(tag);
    if (wire_type == WireFormatLite::WIRETYPE_START_GROUP) {
      // No message of ours has a group, and skipping one would leave its fields uncounted.
      left = -1;
    } else if (wire_type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED && field != nullptr &&
               field->message_type() != nullptr) {
      const auto outer = input.ReadLengthAndPushLimit();
      CountFields(input, *field->message_type(), left);
      input.PopLimit(outer);
    } else if (!WireFormatLite::SkipField(&input, tag)) {
      return;
    }
  }
}

// `type` must not hold itself, at any depth.
bool HasMoreFields(grpc::ByteBuffer& buffer, const google::protobuf::Descriptor& type, int most) {
  grpc::ProtoBufferReader reader(&buffer);
  google::protobuf::io::CodedInputStream input(&reader);
  CountFields(input, type, most);
  return most < 0;
}

}  // namespace

absl::Status Method::Parse(grpc::ByteBuffer& buffer, bool trusted) {
  const size_t most_bytes =
      std::max<size_t>(options.most_bytes, trusted ? limits::kRequestBytes : 0);
  if (const size_t bytes = buffer.Length(); bytes > most_bytes) {
    buffer.Clear();
    return Refusal(absl::StatusCode::kResourceExhausted, "message_too_large", "a message to ",
                   rule.method, " may have ", most_bytes, " bytes, and this one has ", bytes);
  }
  if (options.most_fields != 0 &&
      HasMoreFields(buffer, *request->GetDescriptor(), options.most_fields)) {
    buffer.Clear();
    return Refusal(absl::StatusCode::kResourceExhausted, "message_too_large", "a message to ",
                   rule.method, " may have ", options.most_fields,
                   " fields in all, and this one has more");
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
