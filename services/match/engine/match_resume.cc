// Setting a match up from a frame, which may come from anyone.

#include <algorithm>
#include <optional>
#include <string>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/map.h"
#include "services/match/engine/match.h"
#include "services/match/engine/messages.h"

namespace darkforest {
namespace {

// Above all that a match can give, and low enough that no medkit or armor makes it overflow.
constexpr int kMostHitPoints = 1'000'000'000;

template <typename... Pieces>
absl::Status InvalidPosition(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_position", sentence...);
}

absl::Status CheckBag(const std::string& bag) {
  const std::string kept = {kFlag, kUsp, kAk47, kAwp, kDroplet, kArmor, kSophon};
  if (bag.find_first_not_of(kept) == std::string::npos) return absl::OkStatus();
  return InvalidPosition("a bag or a pack holds only the letters ", kept, ", not \"",
                         Printable(bag), "\"");
}

enum class Needs { kAnyCell, kFreeGround };

absl::StatusOr<Position> ReadCell(const v1::Position& message, const Board& board, Needs needs) {
  const Position cell = {static_cast<int>(message.row()), static_cast<int>(message.col())};
  const bool on_board =
      cell.row >= 0 && cell.row < board.rows() && cell.col >= 0 && cell.col < board.cols();
  if (on_board && (needs == Needs::kAnyCell || board.at(cell) == kGround)) return cell;
  return InvalidPosition("row ", cell.row, ", column ", cell.col,
                         on_board ? " is not free ground" : " is off the board");
}

}  // namespace

absl::StatusOr<Match> Match::Resume(const MatchSetup& setup, const v1::Frame& frame,
                                    const Bytes32& seed, uint64_t order_draws) {
  if (frame.tick() > setup.rules().ticks || frame.seats_size() != static_cast<int>(setup.seats())) {
    return InvalidPosition("tick ", frame.tick(), " with ", frame.seats_size(),
                           " seats is not in a match of ", setup.rules().ticks, " ticks and ",
                           setup.seats(), " seats");
  }
  Match match(setup);
  match.tick_ = TickNumber(frame.tick());
  match.order_random_ = Random(seed, kOrderStream, order_draws);
  if (frame.has_collapse()) DF_RETURN_IF_ERROR(match.ResumeCollapse(frame.collapse()));
  for (const v1::PlacedItem& item : frame.items()) DF_RETURN_IF_ERROR(match.ResumeItem(item));
  for (const v1::SeatFrame& seat : frame.seats()) DF_RETURN_IF_ERROR(match.ResumeSeat(seat));
  return match;
}

absl::Status Match::ResumeCollapse(const v1::Collapse& collapse) {
  DF_ASSIGN_OR_RETURN(const Position center, ReadCell(collapse.center(), board_, Needs::kAnyCell));
  if (collapse.radius() > limits::kTicks) return InvalidPosition("the collapse is too wide");
  collapse_ = Collapse{.center = center};
  for (uint32_t i = 0; i < collapse.radius(); ++i) ExpandCollapse();
  collapse_->next_tick = TickNumber(collapse.next_tick());
  return absl::OkStatus();
}

absl::Status Match::ResumeItem(const v1::PlacedItem& item) {
  DF_ASSIGN_OR_RETURN(const Position cell, ReadCell(item.position(), board_, Needs::kFreeGround));
  const char letter = item.letter().size() == 1 ? item.letter()[0] : ' ';
  if (letter == kPack) {
    DF_RETURN_IF_ERROR(CheckBag(item.contents()));
    packs_[cell] = {.letter = kPack, .contents = item.contents()};
  } else if (letter == kMedkit || letter == kMine || letter == kFoil || CheckBag({letter}).ok()) {
    placement_.items.emplace_back(cell, letter);
  } else {
    return InvalidPosition("\"", Printable(item.letter()), "\" is not an item");
  }
  board_.Set(cell, letter);
  return absl::OkStatus();
}

absl::Status Match::ResumeSeat(const v1::SeatFrame& seat) {
  const SeatNumber number(seats());
  const v1::View& view = seat.view();
  Fighter& fighter = fighters_.emplace_back();
  const Needs needs = seat.has_death() ? Needs::kAnyCell : Needs::kFreeGround;
  DF_ASSIGN_OR_RETURN(fighter.position, ReadCell(seat.position(), board_, needs));
  if (view.facing() < v1::DIRECTION_UP || view.facing() > v1::DIRECTION_LEFT) {
    return InvalidPosition("seat ", number.value(), " faces no way");
  }
  fighter.facing = DirectionOf(view.facing());
  fighter.kills = seat.kills();
  if (!view.last_chain().empty()) {
    DF_ASSIGN_OR_RETURN(fighter.last_chain, Chain::Parse(view.last_chain(), limits::kSteps));
    events_.order.push_back(number);
  }
  if (seat.has_death()) {
    const v1::Death& death = seat.death();
    fighter.death = Death{number, TickNumber(death.tick()), death.cause()};
    if (death.has_killer_seat()) fighter.death->killer = SeatNumber(death.killer_seat());
    return absl::OkStatus();
  }
  if (view.hp() < 1 || view.armor() < 0 || std::max(view.hp(), view.armor()) > kMostHitPoints) {
    return InvalidPosition("seat ", number.value(), " needs hp from 1 and armor from 0, up to ",
                           kMostHitPoints);
  }
  DF_RETURN_IF_ERROR(CheckBag(view.bag()));
  for (const char letter : view.bag()) Gain(fighter, letter);
  fighter.hp = view.hp();
  fighter.armor = view.armor();
  ++living_;
  board_.Set(fighter.position, kPlayer);
  return absl::OkStatus();
}

}  // namespace darkforest
