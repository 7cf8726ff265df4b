#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// Only this part of CLI11, since the whole is slow to compile.
#include "CLI/Option.hpp"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/rpc/listen_options.h"

namespace darkforest {

// What an option fills. Its value beforehand is the default, which --help shows. A bool is a flag
// with no value, and a vector may be given many times.
using OptionTarget = std::variant<bool*, std::string*, std::vector<std::string>*, uint32_t*,
                                  uint64_t*, int64_t*, absl::Duration*, std::optional<uint32_t>*,
                                  std::optional<uint64_t>*, std::optional<absl::Duration>*>;

// CLI11's add_option, with numbers read as decimal: CLI11 takes "010" for 8, and lets "-1" wrap.
// `spelling` is "FILE" for an argument, "--early" for a flag, or such as "-o,--output FILE".
// If there are `choices`, no other value is allowed.
CLI::Option* AddOption(CLI::App& app, const std::string& spelling, OptionTarget target,
                       const std::string& help, const std::vector<std::string>& choices = {});

// The options of anything that serves: TLS, trusted proxies and the operations port.
void AddServingOptions(CLI::App& app, ListenOptions& options);

// The further flag that a gRPC server takes.
void AddVulnerableGrpcFlag(CLI::App& app, ListenOptions& options);

struct ServerProgram {
  std::string name;
  // The head of --help.
  std::string description;
  // Filled by --listen, --advertise and the options above.
  ListenOptions* listen = nullptr;
  std::function<void(CLI::App&)> add_own_options;
  // Called once the options are read. Gives the running service, whose destructor stops it.
  std::function<absl::StatusOr<std::shared_ptr<void>>()> start;
};

// Runs `program` until SIGTERM or SIGINT, and returns the process's exit code.
int RunServerProgram(int argc, char** argv, const ServerProgram& program);

}  // namespace darkforest
