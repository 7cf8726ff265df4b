#pragma once

#include <filesystem>

#include "absl/strings/string_view.h"

namespace darkforest::bench {

// Serves CheckIn, Play and Practice on one completion queue, tuned as the services are, and does no
// work: it answers `rpc`, which is one of those, with the message in the file `reply`. It logs its
// address, and never returns.
void ServeFloor(absl::string_view rpc, const std::filesystem::path& reply);

}  // namespace darkforest::bench
