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

absl::Time PacedUntil(const Season& season) {
  return absl::FromUnixMillis(season.facts().paced_until_ms());
}

// Whether a round would seat the player's submitted bot, if those in `connected` were waiting.
bool PlaysBySubmission(const Season& season, PlayerNumber player,
                       absl::Span<const PlayerNumber> connected) {
  return season.roster().IsActive(player) && VersionToSeat(season, player, connected) != 0;
}

std::vector<PlayerNumber> PlayersBySubmission(const Season& season,
                                              absl::Span<const PlayerNumber> connected) {
  std::vector<PlayerNumber> players;
  for (const auto& [player, bot] : season.versions().by_player()) {
    if (PlaysBySubmission(season, player, connected)) players.push_back(player);
  }
  return players;
}

// When `per_hour` allows a round, if those in `connected` were waiting.
absl::Time EndOfPace(const Season& season, absl::Span<const PlayerNumber> connected = {}) {
  const auto seats_a_new_version = [&](const auto& entry) {
    const auto& [player, bot] = entry;
    return season.results().ScoresOf(player, bot.playing).matches < kMatchesOfANewVersion &&
           PlaysBySubmission(season, player, connected);
  };
  return std::ranges::any_of(season.versions().by_player(), seats_a_new_version)
             ? PacedUntil(season) - kLeadForANewVersion
             : PacedUntil(season);
}

// Every poll and every batch asks this, so it looks at the players only if the answer turns on
// them.
bool PaceAllows(const Season& season, absl::Time now,
                absl::Span<const PlayerNumber> connected = {}) {
  return now >= PacedUntil(season) ||
         (now >= PacedUntil(season) - kLeadForANewVersion && now >= EndOfPace(season, connected));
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
  const uint32_t least = settings.matches().min_players();
  return absl::StrCat("a round needs ", least, least == 1 ? " player " : " players ",
                      settings.bots() == v1::BOTS_SUBMITTED ? "with a working submission"
                      : settings.bots() == v1::BOTS_EITHER ? "waiting, or with a working submission"
                                                           : "waiting");
}

}  // namespace

bool IsRoundDue(const Season& season, const SeasonRow& row, absl::Time now) {
  return row.break_began_at && !season.facts().paused() &&
         now >= std::max(TimeOf(season.start()), EndOfBreak(season, *row.break_began_at)) &&
         PaceAllows(season, now);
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
  if (!IsRoundDue(season, row, txn.now()) || !PaceAllows(season, txn.now(), connected)) {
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
  const auto plays = [&](const auto& entry) { return PlaysBySubmission(season, entry.first, {}); };
  return !season.ended() && !season.facts().paused() && now >= TimeOf(season.start()) &&
         (season.settings().bots() == v1::BOTS_SUBMITTED ||
          std::ranges::any_of(season.versions().by_player(), plays));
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
  const absl::Duration left =
      std::max(EndOfBreak(season, *row.break_began_at), EndOfPace(season)) - now;
  return absl::StrCat("the next round opens in ",
                      FormatSpan(std::max(absl::Ceil(left, absl::Seconds(1)), absl::Seconds(1))));
}

}  // namespace darkforest::registry
