#include "tools/sim/lineup.h"

#include <cstdint>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "services/match/bots/house_bot.h"

namespace darkforest {
namespace {

template <typename... Pieces>
absl::Status InvalidLineup(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_lineup", sentence...);
}

absl::Status AddToLineup(absl::string_view entry, std::vector<std::string>& lineup) {
  if (absl::StartsWith(entry, kExecPrefix)) {
    if (entry == kExecPrefix) return InvalidLineup("put a command after exec:");
    lineup.emplace_back(entry);
    return absl::OkStatus();
  }
  const size_t colon = entry.find(':');
  const absl::string_view name = entry.substr(0, colon);
  if (const absl::Status known = CheckHouseBotName(name); !known.ok()) {
    return {known.code(),
            absl::StrCat(known.message(), ", or in `sim` 'exec:COMMAND' for your own")};
  }
  uint32_t count = 1;
  if (colon != absl::string_view::npos &&
      (!absl::SimpleAtoi(entry.substr(colon + 1), &count) || count < 1 || count > limits::kSeats)) {
    return InvalidLineup("in \"", Printable(entry), "\", the count must be from 1 to ",
                         limits::kSeats);
  }
  lineup.insert(lineup.end(), count, std::string(name));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ParseLineup(const std::vector<std::string>& entries) {
  std::vector<std::string> lineup;
  for (const std::string& entry : entries) DF_RETURN_IF_ERROR(AddToLineup(entry, lineup));
  if (lineup.empty() || lineup.size() > limits::kSeats) {
    return InvalidLineup("a match has 1 to ", limits::kSeats, " seats, not ", lineup.size());
  }
  return lineup;
}

}  // namespace darkforest
