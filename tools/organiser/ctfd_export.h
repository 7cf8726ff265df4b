#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "common/ctfd/ctfd_site.h"
#include "darkforest/v1/ctfd_export.pb.h"
#include "darkforest/v1/registry_service.pb.h"

namespace darkforest {

// Makes each account's awards for `season` add up to its player's score in `table`, by posting the
// difference, and to 0 for an account that is not there. CTFd then breaks ties as the table does.
// It ends only once a fresh listing agrees, so a lost reply or a second run counts nothing twice.
// `site` needs an admin's token.
//
// With `scale_to`, the best player gets that many points, and the others in proportion.
absl::StatusOr<v1::CtfdExport> ExportToCtfd(const CtfdSite& site, const v1::Season& season,
                                            const v1::ListStandingsResponse& table,
                                            std::optional<uint32_t> scale_to);

}  // namespace darkforest
