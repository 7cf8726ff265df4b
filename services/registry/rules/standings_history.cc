#include "services/registry/rules/standings_history.h"

#include <algorithm>
#include <cstring>

#include "services/registry/rules/fingerprint.h"

namespace darkforest::registry {
namespace {

uint64_t FingerprintOf(PlayerNumber number, const Player& player, const Score& score) {
  uint64_t start_of_address = 0;
  std::memcpy(&start_of_address, player.address.data(), sizeof(start_of_address));
  return Fingerprint(number.value(), start_of_address, player.registered_at.value(), score.points,
                     score.points_reached_at.value(), score.out_at.value(), score.out_cause,
                     score.banned, score.rating.estimate, score.rating.uncertainty);
}

}  // namespace

Score Score::Of(const Player& player) {
  return {player.points, player.points_reached_at, player.out_at, player.out_cause, player.rating,
          player.banned};
}

Player Score::AppliedTo(Player player) const {
  player.points = points;
  player.points_reached_at = points_reached_at;
  player.rating = rating;
  player.out_at = out_at;
  player.out_cause = out_cause;
  player.banned = banned;
  return player;
}

void StandingsHistory::NoteLoaded(PlayerNumber number, const Player& player) {
  version_ += FingerprintOf(number, player, Score::Of(player));
}

void StandingsHistory::NoteChange(PlayerNumber number, const std::optional<Score>& before,
                                  const Player& after) {
  if (changes_.size() == kChangesKept) changes_.pop_front();
  changes_.push_back({version_, number, before});
  if (before) version_ -= FingerprintOf(number, after, *before);
  version_ += FingerprintOf(number, after, Score::Of(after));
}

std::optional<EarlierScores> StandingsHistory::ChangedSince(uint64_t version) const {
  EarlierScores scores;
  if (version == version_) return scores;
  const auto first = std::ranges::find(changes_, version, &Change::version_before);
  if (first == changes_.end()) return std::nullopt;
  for (auto change = first; change != changes_.end(); ++change) {
    scores.try_emplace(change->player, change->before);
  }
  return scores;
}

}  // namespace darkforest::registry
