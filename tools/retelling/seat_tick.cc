#include "tools/retelling/seat_tick.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/playback.h"

namespace darkforest {
namespace {

// Tells one seat's part in the tick that a match has just played.
class Narrator {
 public:
  Narrator(const v1::ReplayHeader& header, const Match& match, SeatNumber seat, Position before)
      : header_(header),
        match_(match),
        seat_(seat),
        fighter_(match.fighter(seat)),
        before_(before) {}

  std::vector<std::string> Tell() {
    TellChain();
    for (const Shot& shot : match_.events().shots) {
      if (std::ranges::count(shot.hit_seats, seat_) == 0) continue;
      Say("Was hit by ", Who(shot.seat), " with ", WeaponName(shot), ".");
    }
    if (fighter_.alive()) {
      Say("Ended the tick facing ", NameOf(fighter_.facing), ", with ", fighter_.hp, " HP.");
    } else {
      const Death& death = *fighter_.death;
      Say("Died: ", NameOf(death.cause), death.killer ? " by " + Who(*death.killer) : "", ".");
    }
    return sentences_;
  }

 private:
  void TellChain() {
    if (fighter_.last_chain.empty()) return;
    if (DiedBeforeChain()) return Say("Was dead before the chain's turn came.");
    Say("The chain ran as number ", PlaceOf(seat_) + 1, " of ", match_.events().order.size(), ".");
    for (uint32_t i = 0; i < fighter_.last_chain.size(); ++i) {
      const Step step = fighter_.last_chain[i];
      if (step == Step::kPunch || step == Step::kFire) TellAttack();
      if (step != Step::kWalk) continue;
      TellWalk();
      if (DiedByWalking()) return;
    }
  }

  void TellWalk() {
    if (fighter_.position == before_) return Say("The walk was blocked.");
    Say("Walked to row ", fighter_.position.row, ", column ", fighter_.position.col, ".");
    for (const PickUp& pick_up : match_.events().pick_ups) {
      if (pick_up.seat != seat_ || pick_up.letter == kMine) continue;
      Say("Picked up ",
          pick_up.letter == kPack ? "the pack of " + Who(pick_up.dropped_by)
                                  : std::string(1, pick_up.letter),
          ".");
    }
  }

  void TellAttack() {
    const auto shot = std::ranges::find(match_.events().shots, seat_, &Shot::seat);
    if (shot == match_.events().shots.end()) {
      return Say("Slot ", fighter_.last_chain.slot(), " holds no weapon, so nothing was fired.");
    }
    std::vector<std::string> hits;
    for (const SeatNumber target : shot->hit_seats) {
      const bool killed = !match_.alive(target) && match_.fighter(target).death->killer == seat_;
      hits.push_back((killed ? "killed " : "hit ") + Who(target));
    }
    Say("Attacked with ", WeaponName(*shot), " and ",
        hits.empty() ? "hit nobody" : absl::StrJoin(hits, ", "), ".");
  }

  bool DiedBeforeChain() const {
    if (fighter_.alive()) return false;
    const Death& death = *fighter_.death;
    return death.cause == v1::DEATH_CAUSE_REMOVED ||
           (death.killer && PlaceOf(*death.killer) < PlaceOf(seat_));
  }

  bool DiedByWalking() const {
    if (fighter_.alive()) return false;
    const v1::DeathCause cause = fighter_.death->cause;
    return cause == v1::DEATH_CAUSE_MINE || cause == v1::DEATH_CAUSE_WATER ||
           cause == v1::DEATH_CAUSE_VOID;
  }

  size_t PlaceOf(SeatNumber seat) const {
    return std::ranges::find(match_.events().order, seat) - match_.events().order.begin();
  }

  std::string Who(SeatNumber seat) const {
    return absl::StrCat(Printable(header_.seats(seat.value()).name()), " (seat ", seat.value(),
                        ")");
  }

  static std::string WeaponName(const Shot& shot) {
    return shot.weapon ? std::string(1, *shot.weapon) : "a punch";
  }

  template <typename... Pieces>
  void Say(const Pieces&... sentence) {
    sentences_.push_back(absl::StrCat(sentence...));
  }

  const v1::ReplayHeader& header_;
  const Match& match_;
  SeatNumber seat_;
  const Fighter& fighter_;
  Position before_;
  std::vector<std::string> sentences_;
};

template <typename... Pieces>
absl::Status NoView(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kOutOfRange, "no_view", sentence...);
}

}  // namespace

absl::StatusOr<v1::SeatTick> SeatTickOf(const Replay& replay, SeatNumber seat, TickNumber tick) {
  DF_ASSIGN_OR_RETURN(Playback playback, Playback::Start(replay));
  const Match& match = playback.match();
  while (match.tick() < tick && !playback.AtEnd()) DF_RETURN_IF_ERROR(playback.Advance());
  if (!match.alive(seat)) {
    return NoView("seat ", seat.value(), " died in tick ", match.fighter(seat).death->tick.value(),
                  "; ask for that tick or an earlier one");
  }
  if (playback.AtEnd())
    return NoView("this match has ", match.tick().value(),
                  " ticks, counted from 0; ask for an earlier one");

  v1::SeatTick shown;
  shown.set_seat(seat.value());
  shown.set_name(replay.header.seats(seat.value()).name());
  const Position before = match.fighter(seat).position;
  FillPosition(before, *shown.mutable_position());
  FillView(match.ViewOf(seat), *shown.mutable_view());

  DF_RETURN_IF_ERROR(playback.Advance());
  shown.set_chain(match.fighter(seat).last_chain.ToText());
  const std::vector<RefusalCounts>& refusals = playback.last_tick().refusals;
  const auto counts = std::ranges::find(refusals, seat, &RefusalCounts::seat);
  *shown.mutable_refusals() = ToProto(counts != refusals.end() ? *counts : RefusalCounts{seat});
  for (const Note& note : replay.notes.Between(tick, tick)) {
    if (note.seat == seat) shown.set_note(std::string(note.text));
  }
  for (const std::string& sentence : Narrator(replay.header, match, seat, before).Tell()) {
    shown.add_outcome(sentence);
  }
  return shown;
}

}  // namespace darkforest
