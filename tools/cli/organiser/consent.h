#pragma once

#include <unistd.h>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "common/base/status.h"
#include "tools/cli/frame/command.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {

// The question that comes before whatever shortens, ends or finalises a season.
class Consent {
 public:
  void AddOptionTo(CLI::App& app) { AddOption(app, "-y,--yes", &given_, "Do not ask first"); }

  // Refuses with `not_confirmed` unless the answer is yes. Only a person at a terminal is asked, so
  // scripts need no option.
  absl::Status Ask(absl::string_view question) const {
    if (given_ || !AtTerminal() || Confirm(question)) return absl::OkStatus();
    return Refusal(absl::StatusCode::kAborted, "not_confirmed",
                   "nothing was changed; answer y, or add --yes, to go ahead");
  }

  // Whether Ask would go ahead although nobody has agreed.
  bool IsTakenForGranted() const { return !given_ && !AtTerminal(); }

 private:
  static bool AtTerminal() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

  bool given_ = false;
};

}  // namespace darkforest::cli
