#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "darkforest/v1/settings.pb.h"

namespace darkforest::cli {

// The user's access token for a season's CTFd site: from `file` if one is named, else from
// DARKFOREST_CTFD_TOKEN, else asked for on the terminal. Refuses with `no_ctfd_token`.
absl::StatusOr<std::string> FindCtfdToken(const std::string& file,
                                          const v1::SeasonSettings& season);

}  // namespace darkforest::cli
