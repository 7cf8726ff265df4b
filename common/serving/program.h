#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/serving/listen_options.h"

// Start-up and shutdown, written once so that each main is a list of flags and one call.
namespace darkforest {

struct Flag {
  // Such as "--plaintext" or "--tls-key FILE".
  std::string spelling;
  // Where its value goes. What is there beforehand is the default.
  std::variant<std::string*, bool*, std::vector<std::string>*> value;
  std::string help;
  // The environment variable that stands in for it, if any.
  std::string variable;
};

// The flags that anything which serves takes: TLS, trusted proxies and the operations port.
std::vector<Flag> ServingFlags(ListenOptions& options);

// The further flag that a gRPC server takes.
Flag VulnerableGrpcFlag(ListenOptions& options);

struct ServerProgram {
  std::string name;
  // The head of --help.
  std::string description;
  // Filled by --listen, --advertise and the flags above.
  ListenOptions* listen = nullptr;
  // Its own flags.
  std::vector<Flag> flags;
  // Called once the flags are read. Gives the running service, whose destructor stops it.
  std::function<absl::StatusOr<std::shared_ptr<void>>()> start;
};

// Runs `program` until SIGTERM or SIGINT, and returns the process's exit code.
int RunServerProgram(int argc, char** argv, const ServerProgram& program);

// Readies a process to serve: makes a broken pipe or a limit on file size an error rather than a
// death, and raises the limit on open files. From then on, SIGTERM or SIGINT leaves the process 4 s
// to exit before it is ended, as it may safely be at any moment. Call it before any thread starts.
void PrepareToServe();

// Waits for SIGTERM or SIGINT. Returns false if `timeout` passed first.
bool AwaitStopSignal(absl::Duration timeout = absl::InfiniteDuration());

// The token in `file` if one is named, and otherwise in the environment's `variable`. Refuses with
// `missing_token`, naming `flag` and `variable`, or with `invalid_token`.
absl::StatusOr<std::string> LoadToken(const std::string& file, const std::string& flag,
                                      const std::string& variable);

}  // namespace darkforest
