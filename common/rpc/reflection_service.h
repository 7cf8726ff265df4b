#pragma once

#include <map>
#include <set>
#include <string>

#include "common/rpc/rpc_server.h"
#include "google/protobuf/descriptor.h"

namespace darkforest {

// gRPC's reflection, on the server's loop. gRPC's own runs outside our limits. Only the loop's
// thread may call.
class ReflectionService {
 public:
  // Offers its calls on `server`.
  void Offer(RpcServer& server);

  // Lists a service, and describes its file and those that it imports.
  void AddService(const google::protobuf::ServiceDescriptor& service);

 private:
  using File = google::protobuf::FileDescriptor;

  template <typename Request, typename Response>
  void OfferVersion(RpcServer& server);
  template <typename Response, typename Request>
  Response Answer(const Request& request) const;

  std::set<std::string> services_;
  // Each as a serialized FileDescriptorProto.
  std::map<const File*, std::string> files_;
};

}  // namespace darkforest
