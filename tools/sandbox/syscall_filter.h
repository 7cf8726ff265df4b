#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace darkforest {

// The seccomp program for a sandbox, as bubblewrap reads it. It allows what compilers and language
// runtimes need, and answers any other call with ENOSYS, as an older kernel would.
absl::StatusOr<std::string> CompileSyscallFilter();

}  // namespace darkforest
