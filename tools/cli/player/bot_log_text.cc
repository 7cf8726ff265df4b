#include "tools/cli/player/bot_log_text.h"

#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {
namespace {

// Indented, so that it cannot pass for the command's own words.
std::string OutputBlock(absl::string_view heading, absl::string_view output) {
  output = absl::StripTrailingAsciiWhitespace(output);
  if (output.empty()) return "";
  const std::string lines =
      absl::StrReplaceAll(output, {{"\r\n", "\n  "}, {"\n", "\n  "}, {"\t", "    "}});
  return absl::StrCat(heading, "\n  ", PrintableLines(lines), "\n");
}

}  // namespace

std::string FormatBotLog(const v1::BotLog& log) {
  std::string text = OutputBlock("The bot printed:", log.output());
  int64_t lost = 0;
  for (const v1::LostTicks& run : log.lost()) {
    lost += run.last() - run.first() + 1;
    absl::StrAppend(&text,
                    run.first() == run.last()
                        ? absl::StrCat("Lost tick ", run.first())
                        : absl::StrCat("Lost ticks ", run.first(), " to ", run.last()),
                    ": ", Printable(run.reason()), "\n");
  }
  absl::StrAppend(&text, "It lost ", lost, " of ", Counted(log.ticks(), "tick"), ".");
  if (log.slowest_tick_us() > 0) {
    absl::StrAppendFormat(&text, " The slowest after its first took %.1f ms of CPU time.",
                          log.slowest_tick_us() / 1000.0);
  }
  return text + "\n";
}

std::string FormatCheck(const v1::Check& check) {
  return OutputBlock("The build printed:", check.build_output()) +
         (check.has_trial() ? "It played a trial match.\n" + FormatBotLog(check.trial()) : "");
}

}  // namespace darkforest::cli
