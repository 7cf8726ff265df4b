#include "services/registry/calls/rounds.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/seating.h"

namespace darkforest::registry {
namespace {

absl::Time EndOfBreak(const Season& season, absl::Time began_at) {
  return began_at + absl::Milliseconds(season.settings().matches().round_break_ms());
}

}  // namespace

bool IsRoundDue(const Season& season, const SeasonRow& row, absl::Time now) {
  return row.break_began_at && !season.facts().paused() &&
         now >= std::max(TimeOf(season.start()), EndOfBreak(season, *row.break_began_at));
}

absl::Status AdvanceRounds(Store& store, SeasonRow& row, SeasonTransaction& txn) {
  const Season& season = txn.season();
  const v1::MatchSettings& settings = season.settings().matches();
  if (!settings.enabled() || season.ended() || !season.running().empty()) {
    row.break_began_at.reset();
    return absl::OkStatus();
  }
  if (row.break_began_at && !IsRoundDue(season, row, txn.now())) return absl::OkStatus();

  DF_ASSIGN_OR_RETURN(const std::vector<uint32_t> seen,
                      store.ListWaiting(row.id, txn.now() - kStillWaiting));
  std::vector<PlayerNumber> waiting(seen.begin(), seen.end());
  std::erase_if(waiting, [&](PlayerNumber player) { return !season.roster().IsActive(player); });
  if (waiting.size() < settings.min_players()) {
    row.break_began_at.reset();
    return absl::OkStatus();
  }
  if (!row.break_began_at) row.break_began_at = txn.now();
  if (!IsRoundDue(season, row, txn.now())) return absl::OkStatus();

  // The rules may still hold it, as they do before a silent sequencer's season has started. It then
  // stays due.
  const Groups groups = SeatRound(season, std::move(waiting), txn.entropy());
  if (OpenRound(txn, groups).ok()) row.break_began_at.reset();
  return absl::OkStatus();
}

std::string WhyNoRound(const Season& season, const SeasonRow& row, absl::Time now) {
  if (season.facts().paused()) return "the organiser has paused new rounds";
  if (now < TimeOf(season.start())) {
    return absl::StrCat("the season starts at ", FormatInstant(TimeOf(season.start())));
  }
  if (!season.running().empty()) {
    return absl::StrCat("round ", season.facts().rounds(), " is still being played");
  }
  if (!row.break_began_at) {
    return absl::StrCat("a round needs ", season.settings().matches().min_players(),
                        " waiting players");
  }
  const absl::Duration left = EndOfBreak(season, *row.break_began_at) - now;
  return absl::StrCat("the next round opens in ",
                      FormatSpan(std::max(absl::Ceil(left, absl::Seconds(1)), absl::Seconds(1))));
}

}  // namespace darkforest::registry
