#include "common/rpc/wire.h"

#include "absl/strings/str_cat.h"
#include "common/base/check.h"

namespace darkforest {

const google::protobuf::MethodDescriptor& MethodOf(const google::protobuf::Message& request,
                                                   bool streams,
                                                   const google::protobuf::FileDescriptor* file) {
  const google::protobuf::Descriptor* type = request.GetDescriptor();
  if (file == nullptr) file = type->file();
  for (int s = 0; s < file->service_count(); ++s) {
    const google::protobuf::ServiceDescriptor& service = *file->service(s);
    for (int m = 0; m < service.method_count(); ++m) {
      const google::protobuf::MethodDescriptor& method = *service.method(m);
      if (method.input_type() == type && method.server_streaming() == streams) return method;
    }
  }
  CheckFailed("an RPC of this kind takes this request", __FILE__, __LINE__);
}

std::string PathOf(const google::protobuf::MethodDescriptor& method) {
  return absl::StrCat("/", method.service()->full_name(), "/", method.name());
}

grpc::Slice ToSlice(const google::protobuf::Message& message) {
  grpc::Slice slice(message.ByteSizeLong());
  std::ignore = message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return slice;
}

grpc::Slice ToSlice(SharedBytes bytes) {
  auto* owner = new SharedBytes(std::move(bytes));
  return {const_cast<char*>((*owner)->data()), (*owner)->size(),
          [](void* released) { delete static_cast<SharedBytes*>(released); }, owner};
}

bool ParseBuffer(grpc::ByteBuffer& buffer, google::protobuf::Message& message) {
#if GOOGLE_PROTOBUF_VERSION < 4'022'000
  // Any peer could otherwise fill the log with complaints about its UTF-8.
  static const google::protobuf::LogSilencer kSilencer;
#endif
  grpc::Slice slice;
  const bool whole = buffer.TrySingleSlice(&slice).ok() || buffer.DumpToSingleSlice(&slice).ok();
  buffer.Clear();
  return whole && message.ParseFromArray(slice.begin(), static_cast<int>(slice.size()));
}

}  // namespace darkforest
