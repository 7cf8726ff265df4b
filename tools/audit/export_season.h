#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"
#include "darkforest/v1/audit.pb.h"

namespace darkforest::audit {

// Writes the public history of the client's season to `path`, through calls that need no token.
// After a failure, a file that was there is as it was.
absl::StatusOr<v1::ExportSummary> ExportSeason(const RegistryClient& registry,
                                               const std::filesystem::path& path);

}  // namespace darkforest::audit
