#include "tools/cli/frame/submission_fields.h"

#include "absl/strings/str_cat.h"
#include "common/base/size_text.h"
#include "common/base/time_text.h"
#include "common/game/settings.h"
#include "common/wording/wording.h"

namespace darkforest::cli {

std::vector<std::pair<std::string, std::string>> SubmissionFields(const v1::Season& season) {
  if (!TakesSubmissions(season.settings())) return {};
  const v1::SubmissionSettings limits = LimitsOnBots(season.settings());
  std::vector<std::pair<std::string, std::string>> fields = {
      {"Bots", season.settings().bots() == v1::BOTS_SUBMITTED
                   ? "submitted"
                   : "submitted, or connected in place of a submission"},
      {"Limits",
       absl::StrCat(FormatSpan(absl::Milliseconds(limits.tick_cpu_ms())), " of CPU time a tick, ",
                    FormatSpan(absl::Milliseconds(limits.setup_cpu_ms())), " to set up, ",
                    RoughSize(limits.memory_bytes()), " of memory, ",
                    RoughSize(limits.upload_bytes()), " of files")}};
  if (limits.close() != 0) {
    fields.emplace_back("Submissions close", DescribeTime(limits.close(), season.now()));
  }
  return fields;
}

}  // namespace darkforest::cli
