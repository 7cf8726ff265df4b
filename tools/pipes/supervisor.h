#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace darkforest {

// A shell command, and all that it starts with.
struct Supervision {
  std::string command;
  // Where it runs; empty for this process's folder.
  std::filesystem::path folder;
  // The whole of its environment, each entry as "NAME=value".
  std::vector<std::string> environment;
  // Its stdin, stdout and stderr.
  int input = -1;
  int output = -1;
  int errors = -1;
  // The reading end of a pipe. The command is ended once the other end is closed, which happens
  // however this process dies.
  int lifeline = -1;
  // How long it has to exit by itself before SIGTERM, and again before SIGKILL.
  absl::Duration grace;
};

// Starts a process that runs the command and adopts every orphan, so that even a descendant that
// leaves the process group is ended. It holds `output` and `errors` open until none is left, and
// then exits with the command's status as a shell gives it: 128 + N for signal N.
absl::StatusOr<pid_t> StartSupervisor(const Supervision& supervision);

// A supervisor's status, if it has exited. It can be had only once.
std::optional<int> SupervisorStatus(pid_t supervisor, bool wait);

}  // namespace darkforest
