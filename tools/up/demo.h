#pragma once

#include <string>
#include <thread>
#include <vector>

#include "absl/time/time.h"
#include "clients/cpp/registry_client.h"
#include "darkforest/v1/settings.pb.h"

namespace darkforest {

// An open season that starts at `now`, and is quick enough to watch.
v1::SeasonSettings DemoSettings(absl::Time now);

// Starts a handful of house bots as ordinary players of the client's season, each replaced when it
// goes out, until the client's stop. Their tokens follow from `secret`, so after a restart the same
// players carry on.
std::vector<std::jthread> StartDemoBots(const RegistryClient& registry, const std::string& secret);

}  // namespace darkforest
