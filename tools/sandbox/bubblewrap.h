#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "tools/pipes/supervisor.h"
#include "tools/sandbox/confinement.h"

// What a sandbox looks like from inside, and how bubblewrap is asked for it.
namespace darkforest {

// In the one file system that a sandbox can write to, which is in memory.
inline constexpr absl::string_view kSandboxFolder = "/home/bot";
inline constexpr absl::string_view kSandboxPackage = "/home/darkforest.zip";

// What every sandbox on this machine is made with.
struct SandboxRecipe {
  std::string syscall_filter;
  // Our Python package as a zip, with its bytecode; empty if there is no Python.
  std::string python_package;
  // A container that hides parts of its own /proc may not mount another.
  bool mounts_proc = true;
};

// If this thread is root's, makes it, and only it, an unprivileged user's for good.
absl::Status DropRootOnThisThread();

// Starts bubblewrap as a child of this thread, which must trace it from then on. Every process in
// the sandbox is traced too, and is killed when the thread ends. `file_bytes` is the room that the
// job's own files need.
absl::StatusOr<pid_t> StartTracedBubblewrap(const Supervision& job, const SandboxRecipe& recipe,
                                            const Confinement& limits, int64_t file_bytes);

}  // namespace darkforest
