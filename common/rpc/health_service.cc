#include "common/rpc/health_service.h"

#include <utility>

#include "common/base/status.h"
#include "health.pb.h"

namespace darkforest {
namespace {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;

HealthCheckResponse HealthOf(HealthCheckResponse::ServingStatus status) {
  HealthCheckResponse response;
  response.set_status(status);
  return response;
}

HealthCheckResponse HealthOf(bool serving) {
  return HealthOf(serving ? HealthCheckResponse::SERVING : HealthCheckResponse::NOT_SERVING);
}

}  // namespace

void HealthService::Offer(RpcServer& server) {
  server.OnUnary<HealthCheckRequest, HealthCheckResponse>(
      kAnyone, [this](HealthCheckRequest& request, const Reply<HealthCheckResponse>& reply) {
        if (services_.contains(request.service())) return reply.Send(HealthOf(serving_));
        reply.Send(Refusal(absl::StatusCode::kNotFound, "unknown_service",
                           "name a service of this server, or none"));
      });
  server.OnStream<HealthCheckRequest>(
      kAnyone,
      [this](HealthCheckRequest& request, const std::shared_ptr<Stream>& watcher) {
        if (!services_.contains(request.service())) {
          return watcher->Write(HealthOf(HealthCheckResponse::SERVICE_UNKNOWN));
        }
        watchers_.insert(watcher);
        watcher->OnClosed([this, watcher] { watchers_.erase(watcher); });
        watcher->Write(HealthOf(serving_));
      },
      // An empty report would say "unknown".
      {.keeps_alive = false});
}

void HealthService::SetServing(bool serving) {
  if (std::exchange(serving_, serving) == serving) return;
  for (const std::shared_ptr<Stream>& watcher : watchers_) watcher->Write(HealthOf(serving));
}

}  // namespace darkforest
