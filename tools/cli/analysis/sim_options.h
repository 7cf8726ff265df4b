#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "common/rpc/command_line.h"
#include "tools/sim/simulation.h"

namespace darkforest::cli {

// The options that `sim` and `compare` share: the rules, the boards, and how programs are run.
class SimOptions {
 public:
  // `matches` is the default for --matches.
  explicit SimOptions(uint32_t matches) : simulation_{.matches = matches} {}

  void AddTo(CLI::App& app, const std::string& matches_help);

  // All but the lineup.
  absl::StatusOr<Simulation> Read() const;

  // Whether programs' lines are printed as they come, which would tear a progress bar.
  bool verbose() const { return verbose_; }

 private:
  std::string FlagsToRepeat() const;
  absl::Status OpenSandbox(ProgramOptions& programs) const;

  Simulation simulation_;
  std::string season_file_;
  std::string map_file_;
  std::optional<uint32_t> ticks_;
  std::string logs_;
  bool verbose_ = false;
  bool sandbox_ = false;
};

absl::Status InvalidSimOption(absl::string_view sentence);

}  // namespace darkforest::cli
