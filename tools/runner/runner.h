#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "clients/cpp/registry_client.h"
#include "common/rpc/operations.h"
#include "tools/sandbox/sandbox.h"

namespace darkforest::runner {

// Three quarters of what the machine, or this process's cgroup, has to give.
int64_t DefaultMemoryBytes();

// Checks submitted bots and plays their seats, within `memory_bytes`, until the client's stop is
// requested. `registry` must have the runners' token. It waits out any failure, except that the
// registry refuses its first call. `operations` is ready while the registry answers.
absl::Status Run(const RegistryClient& registry, Sandbox& sandbox, int64_t memory_bytes,
                 Operations& operations);

}  // namespace darkforest::runner
