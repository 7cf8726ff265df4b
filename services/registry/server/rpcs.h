#pragma once

#include "common/rpc/rpc_server.h"
#include "services/registry/server/replica.h"

namespace darkforest::registry {

// Has `server` pass every call of RegistryService, AdminService and HostingService to `replica`.
void AddRpcs(RpcServer& server, Replica& replica, bool with_await_seat);

}  // namespace darkforest::registry
