#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"

namespace darkforest {

// A shell command that cannot outlive this object, or this process however it dies. It runs under a
// supervisor that adopts every orphan, so a descendant that leaves the process group is ended too.
// The thread that starts it must outlive it.
class SupervisedProgram {
 public:
  // `environment` is the whole of the program's, each entry as "NAME=value".
  static absl::StatusOr<std::unique_ptr<SupervisedProgram>> Start(
      const std::string& command, const std::vector<std::string>& environment);

  SupervisedProgram(pid_t supervisor, int output);
  ~SupervisedProgram() { End(); }

  // Once the command has ended, its status as a shell gives it: 128 + N for signal N.
  std::optional<int> ExitStatus();

  // Ends every process, and gives the last few kilobytes of their stderr and stdout.
  const std::string& End();

 private:
  void KeepOutput(int output);

  const pid_t supervisor_;
  std::optional<int> exit_status_;
  std::string last_output_;
  std::thread reader_;
};

}  // namespace darkforest
