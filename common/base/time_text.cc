#include "common/base/time_text.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace darkforest {
namespace {

struct SpanUnit {
  absl::Duration length;
  // The first is the one we write.
  std::array<absl::string_view, 5> spellings;
};

constexpr std::array<SpanUnit, 5> kSpanUnits{{
    {absl::Hours(24), {"d", "day", "days"}},
    {absl::Hours(1), {"h", "hr", "hrs", "hour", "hours"}},
    {absl::Minutes(1), {"m", "min", "mins", "minute", "minutes"}},
    {absl::Seconds(1), {"s", "sec", "secs", "second", "seconds"}},
    {absl::Milliseconds(1), {"ms", "millisecond", "milliseconds"}},
}};

absl::string_view TakeRun(absl::string_view& text, absl::string_view characters) {
  const absl::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

// Removes one number and its unit from `text`.
std::optional<absl::Duration> TakeSpanTerm(absl::string_view& text) {
  double count = 0;
  if (!absl::SimpleAtod(TakeRun(text, "0123456789."), &count)) return std::nullopt;
  const absl::string_view spelling = TakeRun(text, "abcdefghijklmnopqrstuvwxyz");
  if (spelling.empty()) return count == 0 ? std::optional(absl::ZeroDuration()) : std::nullopt;
  for (const SpanUnit& unit : kSpanUnits) {
    if (std::ranges::count(unit.spellings, spelling) > 0) return unit.length * count;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<absl::Duration> ParseSpan(absl::string_view text) {
  const std::string plain = absl::StrReplaceAll(absl::AsciiStrToLower(text), {{" ", ""}});
  absl::string_view rest = plain;
  absl::Duration span;
  do {
    const std::optional<absl::Duration> term = TakeSpanTerm(rest);
    if (!term) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_duration", "\"", Printable(text),
                     "\" is not a length of time; write a number and its unit, such as 100ms, 30s, "
                     "10m, 1h30m or 4d");
    }
    span += *term;
  } while (!rest.empty());
  return span;
}

std::string FormatSpan(absl::Duration span) {
  if (span < absl::ZeroDuration()) return "-" + FormatSpan(-span);
  std::string text;
  for (const SpanUnit& unit : kSpanUnits) {
    const int64_t count = absl::IDivDuration(span, unit.length, &span);
    if (count > 0) absl::StrAppend(&text, count, unit.spellings[0]);
  }
  return text.empty() ? "0s" : text;
}

std::string FormatInstant(absl::Time instant) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", instant, absl::UTCTimeZone());
}

}  // namespace darkforest
