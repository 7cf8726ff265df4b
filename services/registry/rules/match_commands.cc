// What opens and closes a season's matches.

#include "absl/container/flat_hash_set.h"
#include "common/base/hash.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {

absl::Status OpenRound(SeasonTransaction& txn, absl::Span<const std::vector<PlayerNumber>> groups,
                       absl::Span<const PlayerNumber> connected) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  // Every group is checked before any is seated, so that a round opens whole or not at all.
  absl::flat_hash_set<PlayerNumber> seated;
  for (const std::vector<PlayerNumber>& group : groups) {
    DF_RETURN_IF_ERROR(DecideOpening(season, now, Round::kNew, group, {}).status());
    for (const PlayerNumber player : group) {
      if (!seated.insert(player).second) {
        return Invalid("bad_seating", "player ", player.value(), " is in two matches");
      }
    }
  }
  Round round = Round::kNew;
  for (const std::vector<PlayerNumber>& group : groups) {
    v1::EventSecrets secrets;
    secrets.set_seed(AsString(txn.entropy().NextBytes32()));
    DF_RETURN_IF_ERROR(
        txn.Conclude(DecideOpening(season, now, round, group, Sha256({secrets.seed()}), connected),
                     now, secrets));
    round = Round::kSame;
  }
  return absl::OkStatus();
}

absl::Status ScoreMatch(SeasonTransaction& txn, uint32_t match, const v1::MatchResult& result,
                        const Bytes32& replay_hash, absl::Span<const uint32_t> missed_ticks) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  if (season.StateOf(match) == v1::MATCH_STATE_SCORED) return absl::OkStatus();
  return txn.Conclude(
      DecideScore(season, match, result, season.SeedOf(match), replay_hash, missed_ticks), now);
}

absl::Status VoidMatch(SeasonTransaction& txn, uint32_t match, absl::string_view reason) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  if (season.StateOf(match) == v1::MATCH_STATE_VOIDED) return absl::OkStatus();
  if (season.StateOf(match) == v1::MATCH_STATE_SCORED) {
    return txn.Conclude(DecideScoreVoiding(season, match, reason), now);
  }
  return txn.Conclude(DecideVoiding(season, match, reason, season.SeedOf(match)), now);
}

}  // namespace darkforest::registry
