#include "tools/sim/lineup.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/settings.h"
#include "services/match/bots/house_bot.h"
#include "tools/pipes/bot_folder.h"

namespace darkforest {
namespace {

template <typename... Pieces>
absl::Status InvalidLineup(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_lineup", sentence...);
}

bool IsPath(absl::string_view bot) {
  std::error_code ignored;
  return std::filesystem::exists(std::string(bot), ignored);
}

struct CountedBot {
  absl::string_view bot;
  absl::string_view count = "1";
};

CountedBot SplitCount(absl::string_view entry) {
  const size_t first = entry.find(':');
  if (first == entry.npos || IsCommand(entry) || IsPath(entry)) return {entry};
  if (first > 0 && std::ranges::all_of(entry.substr(0, first), absl::ascii_isdigit)) {
    // A folder may have a number for its name.
    const CountedBot prefixed = {entry.substr(first + 1), entry.substr(0, first)};
    if (IsCommand(prefixed.bot) || !IsPath(prefixed.count)) return prefixed;
  }
  const size_t last = entry.rfind(':');
  return {entry.substr(0, last), entry.substr(last + 1)};
}

}  // namespace

bool IsProgram(absl::string_view bot) {
  return std::ranges::find(kHouseBotNames, bot) == kHouseBotNames.end();
}

bool IsCommand(absl::string_view bot) {
  return IsExecProgram(bot) || absl::StartsWith(bot, kPipePrefix);
}

bool IsExecProgram(absl::string_view bot) { return absl::StartsWith(bot, kExecPrefix); }

absl::StatusOr<std::vector<std::string>> ParseLineupEntry(absl::string_view entry) {
  const auto [bot, count_text] = SplitCount(entry);
  if (bot == kExecPrefix || bot == kPipePrefix) return InvalidLineup("put a command after ", bot);
  if (IsProgram(bot) && !IsCommand(bot) && !IsPath(bot)) {
    const absl::Status unknown = CheckHouseBotName(bot);
    return absl::Status(unknown.code(),
                        absl::StrCat(unknown.message(),
                                     ". Nor is it a file or a folder; give a command of your own "
                                     "as 'pipe:COMMAND' or 'exec:COMMAND'"));
  }
  uint32_t count = 0;
  if (!absl::SimpleAtoi(count_text, &count) || count < 1 || count > limits::kSeats) {
    return InvalidLineup("in \"", Printable(entry), "\", the count must be from 1 to ",
                         limits::kSeats);
  }
  return std::vector<std::string>(count, std::string(bot));
}

absl::StatusOr<std::vector<std::string>> ParseField(const std::vector<std::string>& entries) {
  std::vector<std::string> lineup;
  for (const std::string& entry : entries) {
    DF_ASSIGN_OR_RETURN(const std::vector<std::string> seats, ParseLineupEntry(entry));
    lineup.insert(lineup.end(), seats.begin(), seats.end());
  }
  return lineup;
}

absl::StatusOr<std::vector<std::string>> ParseLineup(const std::vector<std::string>& entries) {
  DF_ASSIGN_OR_RETURN(std::vector<std::string> lineup, ParseField(entries));
  if (lineup.empty() || lineup.size() > limits::kSeats) {
    return InvalidLineup("a match has 1 to ", limits::kSeats, " seats, not ", lineup.size(),
                         "; `sim --seats N` ranks any number of bots");
  }
  return lineup;
}

std::vector<std::string> LineupEntries(const std::vector<std::string>& lineup) {
  std::vector<std::string> entries;
  for (size_t first = 0, count = 0; first < lineup.size(); first += count) {
    const std::string& bot = lineup[first];
    for (count = 1; first + count < lineup.size() && lineup[first + count] == bot;) ++count;
    if (count == 1) {
      entries.push_back(bot);
    } else {
      entries.push_back(IsCommand(bot) ? absl::StrCat(count, ":", bot)
                                       : absl::StrCat(bot, ":", count));
    }
  }
  return entries;
}

}  // namespace darkforest
