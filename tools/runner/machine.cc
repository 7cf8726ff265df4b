#include "tools/runner/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace darkforest::runner {

int64_t UsableMemory(const std::filesystem::path& root) {
  int64_t least = int64_t{sysconf(_SC_PHYS_PAGES)} * getpagesize();
  std::ifstream machine(root / "proc/meminfo");
  for (std::string word; machine >> word;) {
    if (int64_t kib = 0; word == "MemAvailable:" && machine >> kib) least = kib << 10;
  }
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // A line is NUMBER:CONTROLLERS:PATH, and under version 2 of cgroups it names no controller.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3 || !(fields[1].empty() || absl::StrContains(fields[1], "memory")))
      continue;
    const char* limit_file = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    std::filesystem::path folder = root / "sys/fs/cgroup" / fields[1];
    for (const std::filesystem::path& name : std::filesystem::path(fields[2])) {
      folder /= name.relative_path();
      if (int64_t limit = 0; std::ifstream(folder / limit_file) >> limit)
        least = std::min(least, limit);
    }
  }
  return least;
}

int MostBots() {
  constexpr rlim_t kDescriptorsPerBot = 16;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return static_cast<int>(std::min<rlim_t>(files.rlim_cur / kDescriptorsPerBot, 4000));
}

}  // namespace darkforest::runner
