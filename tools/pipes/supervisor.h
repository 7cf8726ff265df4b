#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace darkforest {

// A shell command, and all that it starts with.
struct Supervision {
  std::string command;
  // Where it runs; empty for this process's folder.
  std::filesystem::path folder;
  // Each as "NAME=value".
  std::vector<std::string> variables;
  // Its stdin, stdout and stderr.
  int input = -1;
  int output = -1;
  int errors = -1;
  // How long it has to exit by itself before SIGTERM, and again before SIGKILL.
  absl::Duration grace;
};

// Runs one command, and sees that nothing that it starts outlives it, or this process however that
// dies. It holds the command's `output` and `errors` open until no such process is left.
class Supervisor {
 public:
  virtual ~Supervisor() = default;

  // The descriptors may be closed once it returns.
  virtual absl::Status Start(const Supervision& job) = 0;

  // Begins to end the command, without waiting.
  virtual void Dismiss() = 0;

  // Once no process is left, the command's status as a shell gives it: 128 + N for signal N. It can
  // be had only once.
  virtual std::optional<int> ExitStatus(bool wait) = 0;
};

// The supervisor for a user's own programs. It is a process that adopts every orphan, so that even
// a descendant that leaves the process group is ended. The command also gets this process's
// environment, but for the DARKFOREST_ variables, which could hold a token or send it to a real
// contest.
std::unique_ptr<Supervisor> MakePlainSupervisor();

// A status from waitpid as a shell gives it.
int ShellStatus(int wait_status);

// `words` as execve takes them. It borrows from them.
std::vector<char*> NullTerminated(const std::vector<std::string>& words);

}  // namespace darkforest
