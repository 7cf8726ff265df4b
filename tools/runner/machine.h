#pragma once

#include <cstdint>
#include <filesystem>

namespace darkforest::runner {

// The memory that this process could have: what the machine has free, or the limit of its cgroup or
// of one above that, whichever is least. `root` stands for "/".
int64_t UsableMemory(const std::filesystem::path& root = "/");

// How many bots this process has the file descriptors for.
int MostBots();

}  // namespace darkforest::runner
