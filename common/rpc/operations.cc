#include "common/rpc/operations.h"

#include "common/base/status.h"
#include "common/rpc/log.h"

namespace darkforest {

absl::Status Operations::Start(const std::string& listen) {
  if (listen.empty()) return absl::OkStatus();
  const absl::StatusOr<HostPort> address = HostPort::Parse(listen);
  DF_RETURN_IF_ERROR(At("--ops-listen", address.status()));
  DF_ASSIGN_OR_RETURN(server_,
                      http::Server::Start({.listen = *address, .body_bytes = 0, .connections = 256},
                                          [this](const std::shared_ptr<http::Exchange>& exchange) {
                                            exchange->Respond(Answer(exchange->request()));
                                          }));
  LogInfo("operations port at http://", server_->address().ToString());
  return absl::OkStatus();
}

http::Response Operations::Answer(const http::Request& request) const {
  if (request.path == "/healthz") return {.body = "alive\n"};
  if (request.path == "/readyz") {
    if (ready_) return {.body = "ready\n"};
    return {.status = 503, .body = "not ready\n"};
  }
  if (request.path == "/metrics") {
    return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics_.ToText()};
  }
  return {.status = 404, .body = "this port has /healthz, /readyz and /metrics\n"};
}

}  // namespace darkforest
