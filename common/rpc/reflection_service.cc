#include "common/rpc/reflection_service.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "google/protobuf/descriptor.pb.h"
#include "reflection_v1.pb.h"
#include "reflection_v1alpha.pb.h"

namespace darkforest {
namespace {

// `file` first, and then all that it imports, directly or not.
std::vector<const google::protobuf::FileDescriptor*> WithImports(
    const google::protobuf::FileDescriptor* file) {
  std::vector files = {file};
  for (size_t next = 0; next < files.size(); ++next) {
    for (int i = 0; i < files[next]->dependency_count(); ++i) {
      const google::protobuf::FileDescriptor* imported = files[next]->dependency(i);
      if (std::ranges::count(files, imported) == 0) files.push_back(imported);
    }
  }
  return files;
}

}  // namespace

void ReflectionService::Offer(RpcServer& server) {
  namespace stable = grpc::reflection::v1;
  namespace alpha = grpc::reflection::v1alpha;
  OfferVersion<stable::ServerReflectionRequest, stable::ServerReflectionResponse>(server);
  OfferVersion<alpha::ServerReflectionRequest, alpha::ServerReflectionResponse>(server);
}

void ReflectionService::AddService(const google::protobuf::ServiceDescriptor& service) {
  if (!services_.emplace(service.full_name()).second) return;
  for (const File* file : WithImports(service.file())) {
    google::protobuf::FileDescriptorProto described;
    file->CopyTo(&described);
    file->CopyJsonNameTo(&described);
    files_[file] = described.SerializeAsString();
  }
}

template <typename Request, typename Response>
void ReflectionService::OfferVersion(RpcServer& server) {
  const auto serve = [this](Request& first, const std::shared_ptr<Stream>& stream) {
    const auto answer = [this, stream](Request& request) {
      stream->Write(Answer<Response>(request));
    };
    stream->OnMessage<Request>(answer);
    stream->OnDrained([stream] { stream->Read(); });
    stream->OnReadsDone([stream] { stream->Finish(absl::OkStatus()); });
    answer(first);
  };
  server.OnStream<Request>(kAnyone, serve, {.keeps_alive = false, .counts_messages = true});
}

template <typename Response, typename Request>
Response ReflectionService::Answer(const Request& request) const {
  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  const File* wanted = request.has_file_by_filename()
                           ? pool.FindFileByName(request.file_by_filename())
                           : pool.FindFileContainingSymbol(request.file_containing_symbol());
  Response response;
  *response.mutable_original_request() = request;
  if (request.has_list_services()) {
    for (const std::string& name : services_) {
      response.mutable_list_services_response()->add_service()->set_name(name);
    }
  } else if (request.has_all_extension_numbers_of_type()) {
    response.mutable_all_extension_numbers_response()->set_base_type_name(
        request.all_extension_numbers_of_type());
  } else if (files_.contains(wanted)) {
    for (const File* file : WithImports(wanted)) {
      response.mutable_file_descriptor_response()->add_file_descriptor_proto(files_.at(file));
    }
  } else {
    response.mutable_error_response()->set_error_code(
        static_cast<int>(absl::StatusCode::kNotFound));
    response.mutable_error_response()->set_error_message("this server has no such file or symbol");
  }
  return response;
}

}  // namespace darkforest
