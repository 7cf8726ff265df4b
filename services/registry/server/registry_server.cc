#include "services/registry/server/registry_server.h"

#include <utility>

#include "common/base/status.h"
#include "common/game/token.h"
#include "common/rpc/rpc_server.h"
#include "common/system/entropy.h"
#include "services/registry/server/replica.h"
#include "services/registry/server/rpcs.h"
#include "services/registry/store/database.h"

namespace darkforest {
namespace {

class RunningRegistry : public RegistryServer {
 public:
  RunningRegistry(std::unique_ptr<RpcServer> server, std::unique_ptr<registry::Database> database,
                  const registry::DispatcherOptions& options,
                  const std::function<void(RpcServer&)>& serve_seats)
      : server_(std::move(server)),
        database_(std::move(database)),
        replica_(*server_, *database_, options) {
    registry::AddRpcs(*server_, replica_, /*with_await_seat=*/!serve_seats);
    if (serve_seats) serve_seats(*server_);
  }
  ~RunningRegistry() override { server_->Stop(); }

  absl::Status Listen() {
    DF_RETURN_IF_ERROR(server_->Start());
    replica_.Start();
    return absl::OkStatus();
  }

  std::string address() const override { return server_->address(); }
  std::string advertised_address() const override { return server_->advertised_address(); }
  std::string local_address() const override { return server_->local_address(); }

 private:
  const std::unique_ptr<RpcServer> server_;
  const std::unique_ptr<registry::Database> database_;
  registry::Replica replica_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RegistryServer>> RegistryServer::Start(
    const RegistryServerOptions& options) {
  registry::DispatcherOptions dispatching = {.seed = SystemSeed()};
  DF_ASSIGN_OR_RETURN(dispatching.admin_token_hash, HashToken(options.admin_token));
  DF_ASSIGN_OR_RETURN(dispatching.host_token_hash, HashToken(options.host_token));
  if (dispatching.admin_token_hash == dispatching.host_token_hash) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_token",
                   "the admin's token and the host token are the same; draw one for each");
  }
  if (!options.runner_token.empty()) {
    DF_ASSIGN_OR_RETURN(dispatching.runner_token_hash, HashToken(options.runner_token));
  }
  if (dispatching.runner_token_hash == dispatching.admin_token_hash ||
      dispatching.runner_token_hash == dispatching.host_token_hash) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_token",
                   "the runner token is the admin's or the host token; draw one for each");
  }
  if (options.database.empty()) {
    return Refusal(absl::StatusCode::kInvalidArgument, "missing_database",
                   "give --database or DARKFOREST_DATABASE a SQLite file or a postgresql:// URL");
  }
  DF_ASSIGN_OR_RETURN(std::unique_ptr<RpcServer> server,
                      RpcServer::Create({.listen = options.listen,
                                         .admin_token_hash = dispatching.admin_token_hash,
                                         .host_token_hash = dispatching.host_token_hash,
                                         .runner_token_hash = dispatching.runner_token_hash,
                                         .local_port = options.local_port}));
  DF_ASSIGN_OR_RETURN(std::unique_ptr<registry::Database> database,
                      registry::Database::Open(options.database));
  auto running = std::make_unique<RunningRegistry>(std::move(server), std::move(database),
                                                   dispatching, options.serve_seats);
  DF_RETURN_IF_ERROR(running->Listen());
  return running;
}

}  // namespace darkforest
