#include "tools/pipes/line_protocol.h"

#include <charconv>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/json.h"
#include "common/base/text.h"
#include "services/match/engine/messages.h"

namespace darkforest {
namespace {

absl::string_view Field(absl::string_view text) { return text.empty() ? "-" : text; }

}  // namespace

std::string MatchLines(const v1::MatchSettings& settings, uint32_t seats) {
  std::string lines = absl::StrCat("match ", seats, " ", settings.ticks(), "\n");
  for (const absl::string_view row : absl::StrSplit(settings.map(), '\n', absl::SkipEmpty())) {
    absl::StrAppend(&lines, "map ", row, "\n");
  }
  absl::StrAppend(&lines, "settings ", ToJson(settings), "\n");
  return lines;
}

void AppendViewLine(const View& view, std::optional<uint32_t> left_ms, std::string& lines) {
  absl::StrAppend(&lines, "view ", view.tick.value(), " ", left_ms ? absl::StrCat(*left_ms) : "-",
                  " ", view.hp, " ", view.armor, " ", NameOf(view.facing).substr(0, 1), " ",
                  Field(view.bag), " ", Field(view.left), " ", Field(view.center), " ",
                  Field(view.right), " ", Field(view.last_chain.ToText()), "\n");
}

std::string EndLine(uint32_t points, v1::DeathCause cause) {
  return absl::StrCat("end ", points, " ",
                      cause == v1::DEATH_CAUSE_UNSPECIFIED ? "survived" : NameOf(cause), "\n");
}

std::optional<PipedAnswer> ParseAnswer(absl::string_view line, TickNumber tick) {
  uint32_t named = 0;
  const auto [after, error] = std::from_chars(line.data(), line.data() + line.size(), named);
  line.remove_prefix(after - line.data());
  if (error != std::errc() || named != tick.value() || (!line.empty() && line.front() != ' ')) {
    return std::nullopt;
  }
  const size_t mark = line.find(" #");
  PipedAnswer answer = {.chain = absl::StripAsciiWhitespace(line.substr(0, mark))};
  if (answer.chain == "-") answer.chain = "";
  if (mark != line.npos) answer.note = absl::StripAsciiWhitespace(line.substr(mark + 2));
  return answer;
}

absl::StatusOr<Chain> ChainOf(const PipedAnswer& answer, Direction facing, uint32_t max_steps) {
  if (answer.chain.empty()) return Chain().Turn(facing);
  return Chain::Parse(answer.chain, max_steps);
}

std::string DescribeRefusal(absl::string_view chain, absl::string_view why) {
  constexpr size_t kQuoted = 60;
  if (chain.empty()) return std::string(why);
  return absl::StrCat("\"", Printable(FirstCharacters(chain, kQuoted)), "\": ", why);
}

}  // namespace darkforest
