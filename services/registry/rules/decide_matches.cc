// The rules of opening, scoring and voiding matches.

#include <algorithm>
#include <string>

#include "common/game/settings.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/referee.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

absl::Status CheckRoundMayOpen(const Season& season, Instant now, Round round) {
  if (!season.settings().matches().enabled()) {
    return NotNow("no_matches", "this season has matches turned off");
  }
  if (now < season.start()) return NotNow("not_started", "rounds begin at the start");
  if (season.ended()) return SeasonHasEnded();
  if (season.facts().paused())
    return NotNow("paused", "the admin has paused the opening of rounds");
  const bool round_is_opening =
      !season.matches().empty() && season.matches().back().opened_event == season.last_event();
  if (round == Round::kNew ? !season.running().empty() : !round_is_opening) {
    return NotNow("round_running", "a round's matches open together, after the last round's end");
  }
  return absl::OkStatus();
}

// `players` is sorted.
absl::Status CheckSeating(const Season& season, const std::vector<PlayerNumber>& players) {
  const uint32_t most = season.settings().matches().max_seats();
  if (players.empty() || players.size() > most) {
    return Invalid("bad_seating", "a match seats 1 to ", most, " players, not ", players.size());
  }
  const auto is_free = [&season](PlayerNumber player) {
    return season.roster().IsActive(player) && season.MatchOf(player) == 0;
  };
  if (!std::ranges::all_of(players, is_free) ||
      std::ranges::adjacent_find(players) != players.end()) {
    return Invalid("bad_seating", "only active players are seated, once each in a round");
  }
  return absl::OkStatus();
}

absl::Status CheckIsRunning(const Season& season, uint32_t match) {
  switch (season.StateOf(match)) {
    case v1::MATCH_STATE_UNSPECIFIED:
      return Unknown("unknown_match", "the season has no match ", match,
                     "; `darkforest matches` lists them");
    case v1::MATCH_STATE_SCORED:
      return NotNow("match_scored", "match ", match, " is scored, and its points stand");
    case v1::MATCH_STATE_VOIDED:
      return NotNow("match_voided", "match ", match, " was voided");
    default:
      return absl::OkStatus();
  }
}

}  // namespace

uint32_t VersionToSeat(const Season& season, PlayerNumber player,
                       absl::Span<const PlayerNumber> connected) {
  const bool plays_connected = season.settings().bots() == v1::BOTS_EITHER
                                   ? std::ranges::binary_search(connected, player)
                                   : !TakesSubmissions(season.settings());
  return plays_connected ? 0 : season.versions().Of(player).playing;
}

Decision DecideOpening(const Season& season, Instant now, Round round,
                       std::vector<PlayerNumber> players, const Bytes32& seed_hash,
                       absl::Span<const PlayerNumber> connected) {
  DF_RETURN_IF_ERROR(CheckRoundMayOpen(season, now, round));
  std::ranges::sort(players);
  DF_RETURN_IF_ERROR(CheckSeating(season, players));

  v1::Event event;
  v1::MatchOpened& opened = *event.mutable_match_opened();
  opened.set_match(season.matches().size() + 1);
  opened.set_round(season.facts().rounds() + (round == Round::kNew ? 1 : 0));
  opened.set_seed_hash(AsString(seed_hash));
  for (const PlayerNumber player : players) {
    v1::Seat& seat = *opened.add_seats();
    season.roster().SetPlayerAndName(seat, player);
    seat.set_version(VersionToSeat(season, player, connected));
    if (seat.version() == 0 && season.settings().bots() == v1::BOTS_SUBMITTED) {
      return Invalid("bad_seating", "only players with a version that plays are seated");
    }
  }
  const v1::MatchSettings& settings = season.settings().matches();
  for (int bot = 0; std::cmp_less(opened.seats_size(), settings.fill_to()); ++bot) {
    opened.add_seats()->set_name(settings.fill_with(bot % settings.fill_with_size()));
  }
  return event;
}

Decision DecideScore(const Season& season, uint32_t match, const v1::MatchResult& result,
                     const Secret& seed, const Bytes32& replay_hash,
                     absl::Span<const uint32_t> missed_ticks) {
  DF_RETURN_IF_ERROR(CheckIsRunning(season, match));
  const auto& seats = season.running().at(match).opened().seats();
  if (result.seats_size() != seats.size()) {
    return Invalid("bad_result", "match ", match, " has ", seats.size(), " seats, not ",
                   result.seats_size());
  }
  if (!missed_ticks.empty() && std::ssize(missed_ticks) != seats.size()) {
    return Invalid("bad_result", "match ", match, " has ", seats.size(),
                   " seats, but missed ticks for ", missed_ticks.size());
  }

  v1::Event event;
  v1::MatchScored& scored = *event.mutable_match_scored();
  scored.set_match(match);
  scored.set_seed(AsString(seed.value()));
  scored.set_replay_hash(AsString(replay_hash));
  *scored.mutable_result() = result;
  if (season.rules_version() >= 2) {
    scored.mutable_missed_ticks()->Add(missed_ticks.begin(), missed_ticks.end());
  }
  for (int seat = 0; seat < seats.size(); ++seat) {
    const uint32_t points = result.seats(seat).score();
    if (points == 0 || season.ended() || !season.roster().IsActive(PlayerOf(seats[seat]))) continue;
    v1::Award& award = *scored.add_awards();
    season.roster().SetPlayerAndName(award, PlayerOf(seats[seat]));
    award.set_points(points);
  }
  return event;
}

Decision DecideVoiding(const Season& season, uint32_t match, absl::string_view reason,
                       const Secret& seed) {
  DF_RETURN_IF_ERROR(CheckIsRunning(season, match));
  DF_RETURN_IF_ERROR(CheckLength("a reason", reason));
  v1::Event event;
  v1::MatchVoided& voided = *event.mutable_match_voided();
  voided.set_match(match);
  voided.set_reason(std::string(reason));
  voided.set_seed(AsString(seed.value()));
  return event;
}

Decision DecideScoreVoiding(const Season& season, uint32_t match, absl::string_view reason) {
  if (season.StateOf(match) != v1::MATCH_STATE_SCORED) {
    return NotNow("not_scored", "match ", match, " has no score to take back");
  }
  if (season.rules_version() < 2) return CheckIsRunning(season, match);
  DF_RETURN_IF_ERROR(CheckResultsMayChange(season));
  DF_RETURN_IF_ERROR(CheckLength("a reason", reason));
  v1::Event event;
  event.mutable_score_voided()->set_match(match);
  event.mutable_score_voided()->set_reason(std::string(reason));
  return event;
}

}  // namespace darkforest::registry
