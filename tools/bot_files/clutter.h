#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

// Which files in a bot's folder nobody means to send.
namespace darkforest {

// Whether a file or folder of this name is hidden, or is left by an editor or an operating system.
bool IsClutter(absl::string_view name);

// A folder with one of these is a virtual environment or a build tool's cache.
inline constexpr std::array<absl::string_view, 2> kToolFolderMarks = {"pyvenv.cfg", "CACHEDIR.TAG"};

// Whether a file that starts so is what a compiler makes. A library is not, since a bot may bring
// one along.
bool IsBuildOutput(absl::string_view path, absl::string_view start);

// The patterns of a .gitignore.
class IgnoreRules {
 public:
  explicit IgnoreRules(absl::string_view text);

  // Whether they name `path` itself, which ends in a slash if it is a folder.
  bool Names(absl::string_view path);

  // Whether matching has taken so long that the patterns are surely meant to.
  bool exhausted() const { return effort_ > kMostEffort; }

 private:
  static constexpr int64_t kMostEffort = 1'000'000'000;

  struct Rule {
    std::string pattern;
    bool keeps = false;
    bool only_folders = false;
    bool whole_path = false;
  };

  std::vector<Rule> rules_;
  int64_t effort_ = 0;
};

}  // namespace darkforest
