#pragma once

#include "absl/status/status.h"
#include "clients/cpp/registry_client.h"

namespace darkforest::cli {

// If the season's results are frozen, says on stderr whether this caller sees past the freeze.
absl::Status NoteAnyFreeze(const RegistryClient& registry);

}  // namespace darkforest::cli
