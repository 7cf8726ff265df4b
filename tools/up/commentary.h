#pragma once

#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "clients/cpp/registry_client.h"
#include "darkforest/v1/up.pb.h"

namespace darkforest {

// May be called from several threads at once.
using OnNews = std::function<void(const v1::UpNews&)>;

// Tells of the events of the client's season that follow `after_event`, the deaths in its matches,
// and the leaders after each round, until the client's stop. If the client may not see a match's
// board, its deaths come at its end. In a large round it follows only the first few matches.
absl::Status Commentate(const RegistryClient& registry, uint64_t after_event,
                        const OnNews& on_news);

}  // namespace darkforest
