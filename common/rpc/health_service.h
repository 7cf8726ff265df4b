#pragma once

#include <memory>
#include <set>
#include <string>

#include "common/rpc/rpc_server.h"

namespace darkforest {

// gRPC's health check, on the server's loop. gRPC's own runs on threads that poll the sockets too,
// which would put a thread hop in every other call. Only the loop's thread may call.
class HealthService {
 public:
  // Offers its calls on `server`.
  void Offer(RpcServer& server);

  // Makes a service's full name one that can be checked.
  void AddService(const std::string& name) { services_.insert(name); }

  void SetServing(bool serving);

 private:
  bool serving_ = true;
  std::set<std::string> services_ = {""};
  std::set<std::shared_ptr<Stream>> watchers_;
};

}  // namespace darkforest
