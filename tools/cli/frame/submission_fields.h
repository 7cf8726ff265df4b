#pragma once

#include <string>
#include <utility>
#include <vector>

#include "darkforest/v1/registry_service.pb.h"

namespace darkforest::cli {

// For FormatFields: how a season takes submitted bots, and its limits on them. It is empty for a
// season that takes none.
std::vector<std::pair<std::string, std::string>> SubmissionFields(const v1::Season& season);

}  // namespace darkforest::cli
