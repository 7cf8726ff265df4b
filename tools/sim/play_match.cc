#include "tools/sim/play_match.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "common/base/bytes.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/files.h"
#include "services/match/bots/house_bot.h"
#include "services/match/engine/match.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/replay.h"
#include "tools/sim/lineup.h"

namespace darkforest {
namespace {

class MatchInPlay {
 public:
  MatchInPlay(MatchPlan plan, const MatchSetup& setup, ProgramShelf& shelf)
      : setup_(setup),
        shelf_(shelf),
        seed_(Random(SeedFromNumber(plan.seed), plan.number).NextBytes32()),
        placement_(setup.Place(seed_)),
        match_(setup, placement_, seed_),
        house_bots_(setup.seats()),
        programs_(setup.seats()),
        played_{.plan = std::move(plan),
                .spawns = placement_.spawns,
                .conduct = std::vector<Conduct>(setup.seats())} {}

  // The programs of a match that was cut short are ended, and all at the same time.
  ~MatchInPlay() {
    for (const std::unique_ptr<ProgramCopy>& copy : programs_) {
      if (copy) copy->program().Dismiss();
    }
  }

  absl::StatusOr<SimulatedMatch> Play(const std::stop_token& stop) {
    DF_RETURN_IF_ERROR(FillSeats());
    while (!match_.over() && !CutShort()) {
      if (stop.stop_requested()) return absl::CancelledError();
      PlayTick();
    }
    played_.result = ResultOf(match_);
    if (CutShort()) return std::move(played_);
    for (const SeatNumber seat : match_.all_seats()) {
      if (match_.alive(seat)) EndMatchOf(seat);
    }
    for (const SeatNumber seat : match_.all_seats()) {
      if (!programs_[seat]) continue;
      DF_RETURN_IF_ERROR(programs_[seat]->LogStatus());
      shelf_.PutBack(std::move(programs_[seat]));
    }
    shelf_.Trim(match_.seats());
    if (recorded()) DF_RETURN_IF_ERROR(KeepReplay());
    return std::move(played_);
  }

 private:
  bool recorded() const { return !played_.plan.replay.empty(); }
  bool CutShort() const { return !played_.failures.empty() && !shelf_.options().play_on; }

  absl::Status FillSeats() {
    for (const SeatNumber seat : match_.all_seats()) {
      const std::string& bot = played_.plan.lineup[seat.value()];
      if (IsProgram(bot)) {
        DF_ASSIGN_OR_RETURN(programs_[seat], shelf_.Take(bot));
        programs_[seat]->Sit(setup_, match_, played_.plan, seat);
      } else {
        DF_ASSIGN_OR_RETURN(house_bots_[seat], MakeHouseBot(bot, setup_.rules(), seed_, seat));
      }
    }
    return absl::OkStatus();
  }

  // Programs are asked one at a time. They share a core, so asking all at once would charge each
  // for the others' thinking.
  void PlayTick() {
    tick_.moves.clear();
    tick_.refusals.clear();
    for (const SeatNumber seat : match_.all_seats()) {
      if (!match_.alive(seat)) continue;
      if (house_bots_[seat]) {
        tick_.moves.push_back({seat, house_bots_[seat]->Act(match_.ViewOf(seat))});
      } else if (programs_[seat]) {
        Ask(seat);
        if (CutShort()) return;
      }
    }
    match_.Step({}, tick_.moves);
    if (recorded()) replay_.ticks.Append(tick_);
    for (const Death& death : match_.events().deaths) EndMatchOf(death.seat);
  }

  void EndMatchOf(SeatNumber seat) {
    if (!programs_[seat]) return;
    const absl::Status status = programs_[seat]->program().EndMatch(match_, seat);
    if (!status.ok()) Fail(seat, status);
  }

  void Ask(SeatNumber seat) {
    absl::StatusOr<Turn> turn = programs_[seat]->program().Play(match_, seat);
    if (!turn.ok()) return Fail(seat, turn.status());
    if (!turn->chain.empty()) tick_.moves.push_back({seat, turn->chain});
    if (recorded() && !turn->note.empty()) replay_.notes.Append(match_.tick(), seat, turn->note);

    Conduct& conduct = played_.conduct[seat.value()];
    if (!turn->refusal.empty()) {
      if (conduct.refused == 0) {
        conduct.first_refusal_tick = match_.tick();
        conduct.first_refusal = std::move(turn->refusal);
      }
      conduct.refused += turn->refusals.late + turn->refusals.invalid + turn->refusals.not_first;
      tick_.refusals.emplace_back(turn->refusals).seat = seat;
    }
    if (turn->over_time.value_or(false)) ++conduct.slow_ticks;
    if (match_.tick() == TickNumber(0)) return;
    const int64_t micros =
        absl::ToInt64Microseconds(turn->thought.value_or(absl::InfiniteDuration()));
    const bool late = micros > int64_t{1000} * setup_.settings().tick_ms();
    if (late && !turn->over_time.has_value()) ++conduct.slow_ticks;
    if (!turn->thought) return;
    conduct.think_micros.push_back(
        std::clamp<int64_t>(micros, 0, std::numeric_limits<uint32_t>::max()));
  }

  void Fail(SeatNumber seat, const absl::Status& status) {
    const std::unique_ptr<ProgramCopy> copy = std::move(programs_[seat]);
    SimProgram& program = copy->program();
    program.Dismiss();
    program.process().End();
    played_.failures.push_back({seat, program.silent_since().value_or(match_.tick()),
                                std::string(SentenceOf(status)), program.process().LastOutput(),
                                copy->previous_match(), absl::IsDeadlineExceeded(status)});
  }

  absl::Status KeepReplay() {
    v1::ReplayHeader& header = replay_.header;
    header.set_match(played_.plan.number);
    header.set_round(played_.plan.number);
    *header.mutable_settings() = setup_.settings();
    header.set_seed(AsString(seed_));
    for (const std::string& bot : played_.plan.lineup) {
      header.add_seats()->set_name(Printable(FirstCharacters(bot, kLongestSeatName)));
    }
    *header.mutable_result() = played_.result;
    return WriteFile(played_.plan.replay, EncodeReplay(replay_));
  }

  // A command can be a whole script, and a replay's header has a limit.
  static constexpr size_t kLongestSeatName = 200;

  const MatchSetup& setup_;
  ProgramShelf& shelf_;
  const Bytes32 seed_;
  const Placement placement_;
  Match match_;
  // A seat has one or the other, or neither once its program has failed.
  BySeat<std::unique_ptr<HouseBot>> house_bots_;
  BySeat<std::unique_ptr<ProgramCopy>> programs_;
  SimulatedMatch played_;
  TickInput tick_;
  Replay replay_;
};

}  // namespace

absl::StatusOr<SimulatedMatch> PlayMatch(MatchPlan plan, const MatchSetup& setup,
                                         ProgramShelf& shelf, const std::stop_token& stop) {
  return MatchInPlay(std::move(plan), setup, shelf).Play(stop);
}

}  // namespace darkforest
