#pragma once

#include "darkforest/v1/hosting_service.pb.h"
#include "tests/simulation/world/memory_database.h"

namespace darkforest::simulation {

// Stages the world's sabotage, if it has any, on writes that are about to reach a replica.
void Tamper(MemoryDatabase& database, v1::StoreTicksRequest& request);

}  // namespace darkforest::simulation
