#pragma once

#include <string>

#include "common/game/stream.h"
#include "common/rpc/calls.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "grpcpp/support/byte_buffer.h"

// Between messages and gRPC's buffers, by descriptor rather than by generated code.
namespace darkforest {

// The RPC that takes `request`, and that answers with a stream or not. It is looked for in `file`,
// or else in the request's own.
const google::protobuf::MethodDescriptor& MethodOf(
    const google::protobuf::Message& request, bool streams,
    const google::protobuf::FileDescriptor* file = nullptr);

// As "/package.Service/Method".
std::string PathOf(const google::protobuf::MethodDescriptor& method);

grpc::Slice ToSlice(const google::protobuf::Message& message);

// Shares `bytes` rather than copying them.
grpc::Slice ToSlice(SharedBytes bytes);

// Empties `buffer`.
[[nodiscard]] bool ParseBuffer(grpc::ByteBuffer& buffer, google::protobuf::Message& message);

}  // namespace darkforest
