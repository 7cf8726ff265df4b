#include "services/match/replay/tick_input.h"

#include <algorithm>
#include <bitset>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/bytes.h"
#include "common/game/limits.h"
#include "services/match/engine/match_setup.h"
#include "services/match/engine/messages.h"

namespace darkforest {
namespace {

enum class Dead { kAllowed, kRefused };

template <typename Entry, typename SeatOf>
std::string FaultOfSeats(const std::vector<Entry>& entries, SeatOf seat_of, Dead dead,
                         absl::string_view list, const Match& match) {
  std::bitset<limits::kSeats> listed;
  for (const Entry& entry : entries) {
    const SeatNumber seat = std::invoke(seat_of, entry);
    const auto fault = [&](absl::string_view why) {
      return absl::StrCat("its ", list, " name seat ", seat.value(), why);
    };
    if (seat.value() >= match.seats()) return fault(", which does not exist");
    if (listed[seat.value()]) return fault(" twice");
    if (dead == Dead::kRefused && !match.alive(seat)) return fault(", which is dead");
    listed[seat.value()] = true;
  }
  return "";
}

// Valid until this thread's next call. A season's matches share their settings, and checking those
// can cost more than playing one, so the last answer is kept.
const absl::StatusOr<MatchSetup>& SetupOf(const v1::ReplayHeader& header) {
  thread_local std::string last_asked;
  thread_local absl::StatusOr<MatchSetup> setup;
  std::string asked = absl::StrCat(header.seats_size(), " ", header.settings().SerializeAsString());
  if (asked == last_asked) return setup;
  last_asked = std::move(asked);
  // Uses the earliest version that accepts the settings, so that no setting added since the match
  // was played is filled in.
  for (uint32_t version = 1; version <= kRulesVersion; ++version) {
    setup = MatchSetup::Compile(header.settings(), header.seats_size(), version);
    if (setup.ok()) break;
  }
  return setup;
}

}  // namespace

absl::StatusOr<Match> OpenMatch(v1::ReplayHeader& header) {
  const std::optional<Bytes32> seed = FromBytes(header.seed());
  if (!seed) return InvalidReplay("a seed has 32 bytes, not ", header.seed().size());
  const absl::StatusOr<MatchSetup>& setup = SetupOf(header);
  if (!setup.ok()) return InvalidReplay("in its settings, ", SentenceOf(setup.status()));
  *header.mutable_settings() = setup->settings();
  return Match(*setup, *seed);
}

std::string FaultOf(const TickInput& tick, const Match& match) {
  if (match.over()) return "the match is already over";
  if (!std::ranges::is_sorted(tick.removed)) return "its removals are not in seat order";
  std::string fault =
      FaultOfSeats(tick.removed, std::identity(), Dead::kRefused, "removals", match);
  if (fault.empty()) fault = FaultOfSeats(tick.moves, &Move::seat, Dead::kRefused, "chains", match);
  if (fault.empty()) {
    fault = FaultOfSeats(tick.refusals, &RefusalCounts::seat, Dead::kAllowed, "refusals", match);
  }
  return fault;
}

void FillFrame(const Match& match, const TickInput& last_tick, v1::Frame& frame) {
  FillFrame(match, frame);
  for (const RefusalCounts& counts : last_tick.refusals) {
    *frame.mutable_seats(counts.seat.value())->mutable_refusals() = ToProto(counts);
  }
}

v1::Refusals ToProto(const RefusalCounts& counts) {
  v1::Refusals message;
  message.set_seat(counts.seat.value());
  message.set_late(counts.late);
  message.set_invalid(counts.invalid);
  message.set_not_first(counts.not_first);
  return message;
}

}  // namespace darkforest
