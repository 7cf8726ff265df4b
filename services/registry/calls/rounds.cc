#include "services/registry/calls/rounds.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "common/game/settings.h"
#include "services/registry/leases/runners.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/seating.h"

namespace darkforest::registry {
namespace {

// Until a version has had this many matches, its rounds may run this far ahead of `per_hour`.
constexpr uint32_t kMatchesOfANewVersion = 10;
constexpr absl::Duration kLeadForANewVersion = absl::Hours(1);

// The active players whose submitted bots a round would seat, if those in `connected` were waiting.
std::vector<PlayerNumber> PlayersBySubmission(const Season& season,
                                              absl::Span<const PlayerNumber> connected = {}) {
  std::vector<PlayerNumber> players;
  for (const auto& [player, bot] : season.versions().by_player()) {
    if (season.roster().IsActive(player) && VersionToSeat(season, player, connected) != 0) {
      players.push_back(player);
    }
  }
  return players;
}

// When `per_hour` allows a round that seats these players' submitted bots.
absl::Time EndOfPace(const Season& season, const std::vector<PlayerNumber>& by_submission) {
  const auto is_new = [&season](PlayerNumber player) {
    const uint32_t version = season.versions().Of(player).playing;
    return season.results().ScoresOf(player, version).matches < kMatchesOfANewVersion;
  };
  const absl::Time paced_until = absl::FromUnixMillis(season.facts().paced_until_ms());
  return std::ranges::any_of(by_submission, is_new) ? paced_until - kLeadForANewVersion
                                                    : paced_until;
}

absl::Time EndOfBreak(const Season& season, absl::Time began_at) {
  return began_at + absl::Milliseconds(season.settings().matches().round_break_ms());
}

// The active players whose connected bots wait for a seat, in order.
absl::StatusOr<std::vector<PlayerNumber>> ConnectedPlayers(Store& store, const Season& season,
                                                           absl::Time now) {
  if (season.settings().bots() == v1::BOTS_SUBMITTED) return std::vector<PlayerNumber>();
  DF_ASSIGN_OR_RETURN(const std::vector<uint32_t> seen,
                      store.ListWaiting(season.id(), now - kStillWaiting));
  std::vector<PlayerNumber> waiting(seen.begin(), seen.end());
  std::erase_if(waiting, [&](PlayerNumber player) { return !season.roster().IsActive(player); });
  return waiting;
}

std::string WhoIsMissing(const v1::SeasonSettings& settings) {
  return absl::StrCat("a round needs ", settings.matches().min_players(),
                      settings.bots() == v1::BOTS_SUBMITTED ? " players with a working submission"
                      : settings.bots() == v1::BOTS_EITHER
                          ? " players who are waiting or have a working submission"
                          : " waiting players");
}

}  // namespace

bool IsRoundDue(const Season& season, const SeasonRow& row, absl::Time now) {
  return row.break_began_at && !season.facts().paused() &&
         now >= std::max(TimeOf(season.start()), EndOfBreak(season, *row.break_began_at)) &&
         now >= EndOfPace(season, PlayersBySubmission(season));
}

absl::Status AdvanceRounds(Store& store, SeasonRow& row, SeasonTransaction& txn) {
  const Season& season = txn.season();
  const v1::MatchSettings& settings = season.settings().matches();
  if (!settings.enabled() || season.ended() || !season.running().empty()) {
    row.break_began_at.reset();
    return absl::OkStatus();
  }
  if (row.break_began_at && !IsRoundDue(season, row, txn.now())) return absl::OkStatus();

  DF_ASSIGN_OR_RETURN(const std::vector<PlayerNumber> connected,
                      ConnectedPlayers(store, season, txn.now()));
  std::vector<PlayerNumber> players = PlayersBySubmission(season, connected);
  if (connected.size() + players.size() < settings.min_players()) {
    row.break_began_at.reset();
    return absl::OkStatus();
  }
  if (!row.break_began_at) row.break_began_at = txn.now();
  if (!IsRoundDue(season, row, txn.now()) || txn.now() < EndOfPace(season, players)) {
    return absl::OkStatus();
  }
  if (!players.empty()) {
    DF_ASSIGN_OR_RETURN(const Runners runners, Runners::Read(store));
    if (runners.empty()) return absl::OkStatus();
  }

  // The rules may still hold it, as they do before a silent sequencer's season has started. It then
  // stays due.
  players.insert(players.end(), connected.begin(), connected.end());
  const Groups groups = SeatRound(season, std::move(players), txn.entropy());
  if (OpenRound(txn, groups, connected).ok()) row.break_began_at.reset();
  return absl::OkStatus();
}

bool WantsRunner(const Season& season, absl::Time now) {
  if (!season.running().empty()) {
    return !season.versions().by_player().empty() &&
           std::ranges::any_of(season.running(), [](const auto& match) {
             return HasSubmittedBot(match.second.opened());
           });
  }
  return !season.ended() && !season.facts().paused() && now >= TimeOf(season.start()) &&
         (season.settings().bots() == v1::BOTS_SUBMITTED || !PlayersBySubmission(season).empty());
}

std::string WhyNoRound(const Season& season, const SeasonRow& row, absl::Time now) {
  if (season.facts().paused()) return "the organiser has paused new rounds";
  if (now < TimeOf(season.start())) {
    return absl::StrCat("the season starts at ", FormatInstant(TimeOf(season.start())));
  }
  if (!season.running().empty()) {
    return absl::StrCat("round ", season.facts().rounds(), " is still being played");
  }
  if (!row.break_began_at) return WhoIsMissing(season.settings());
  const absl::Duration left = std::max(EndOfBreak(season, *row.break_began_at),
                                       EndOfPace(season, PlayersBySubmission(season))) -
                              now;
  return absl::StrCat("the next round opens in ",
                      FormatSpan(std::max(absl::Ceil(left, absl::Seconds(1)), absl::Seconds(1))));
}

}  // namespace darkforest::registry
