#include "services/registry/rules/retention.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace darkforest::registry {
namespace {

constexpr size_t kMatchesPerPruning = 256;
// Matches are kept a little longer than asked, so that many share an event.
constexpr int64_t kLongestSlackSeconds = 3600;

}  // namespace

std::optional<Instant> KeptSince(const Season& season, Instant now) {
  if (!season.settings().has_keep_replays_seconds()) return std::nullopt;
  return now - season.settings().keep_replays_seconds();
}

std::optional<Instant> NextPruning(const Season& season, Instant now) {
  const std::optional<Instant> kept_since = KeptSince(season, now);
  const std::vector<MatchRecord>& matches = season.matches();
  const size_t first = season.pruned_matches();
  if (!kept_since || season.ended() || season.frozen() || first == matches.size()) {
    return std::nullopt;
  }
  const int64_t slack = std::min((now - *kept_since) / 10, kLongestSlackSeconds);
  const MatchRecord& oldest = matches[first];
  if (oldest.closed_event == 0 || oldest.ended_at + slack >= *kept_since) return std::nullopt;
  const size_t beyond = first + kMatchesPerPruning;
  if (beyond >= matches.size() || matches[beyond].closed_event == 0) return kept_since;
  return std::clamp(matches[beyond].ended_at, oldest.ended_at + 1, *kept_since);
}

}  // namespace darkforest::registry
