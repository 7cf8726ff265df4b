#include "services/match/replay/tick_input.h"

#include <algorithm>
#include <bitset>
#include <functional>
#include <optional>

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

}  // namespace

absl::StatusOr<Match> OpenMatch(v1::ReplayHeader& header) {
  const std::optional<Bytes32> seed = FromBytes(header.seed());
  if (!seed) return InvalidReplay("a seed has 32 bytes, not ", header.seed().size());
  // Uses the earliest version that accepts the settings, so that no setting added since the match
  // was played is filled in.
  absl::StatusOr<MatchSetup> setup;
  for (uint32_t version = 1; version <= kRulesVersion && !setup.ok(); ++version) {
    setup = MatchSetup::Compile(header.settings(), header.seats_size(), version);
  }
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
