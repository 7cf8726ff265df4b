#include "services/match/engine/messages.h"

#include <iterator>
#include <string>

#include "common/base/status.h"
#include "common/game/limits.h"

namespace darkforest {
namespace {

void FillSeatFrame(const Match& match, SeatNumber seat, v1::SeatFrame& message) {
  const Fighter& fighter = match.fighter(seat);
  FillPosition(fighter.position, *message.mutable_position());
  message.set_kills(fighter.kills);
  message.set_score(match.score(seat));
  if (fighter.alive()) {
    FillView(match.ViewOf(seat), *message.mutable_view());
  } else {
    FillView({.facing = fighter.facing, .last_chain = fighter.last_chain}, *message.mutable_view());
    *message.mutable_death() = ToProto(*fighter.death);
  }
}

void FillShot(const Shot& shot, v1::Shot& message) {
  message.set_seat(shot.seat.value());
  if (shot.weapon) message.set_weapon(std::string(1, *shot.weapon));
  FillPosition(shot.from, *message.mutable_from());
  FillPosition(shot.to, *message.mutable_to());
  for (const SeatNumber seat : shot.hit_seats) message.add_hit_seats(seat.value());
}

}  // namespace

v1::Death ToProto(const Death& death) {
  v1::Death message;
  message.set_seat(death.seat.value());
  message.set_tick(death.tick.value());
  message.set_cause(death.cause);
  if (death.killer) message.set_killer_seat(death.killer->value());
  return message;
}

void FillPosition(Position cell, v1::Position& message) {
  message.set_row(cell.row);
  message.set_col(cell.col);
}

void FillView(const View& view, v1::View& message) {
  message.set_tick(view.tick.value());
  message.set_hp(view.hp);
  message.set_armor(view.armor);
  message.set_facing(ToProto(view.facing));
  message.mutable_bag()->assign(view.bag.begin(), view.bag.end());
  message.mutable_left()->assign(view.left.begin(), view.left.end());
  message.mutable_center()->assign(view.center.begin(), view.center.end());
  message.mutable_right()->assign(view.right.begin(), view.right.end());
  message.set_last_chain(view.last_chain.ToText());
}

absl::StatusOr<View> ReadView(const v1::View& message) {
  if (message.facing() < v1::DIRECTION_UP || message.facing() > v1::DIRECTION_LEFT ||
      message.left().empty() || message.center().empty() || message.right().empty()) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_view",
                   "a view has a facing and three lanes");
  }
  View view = {.tick = TickNumber(message.tick()),
               .hp = message.hp(),
               .armor = message.armor(),
               .facing = DirectionOf(message.facing()),
               .bag = message.bag(),
               .left = message.left(),
               .center = message.center(),
               .right = message.right()};
  if (message.last_chain().empty()) return view;
  const absl::StatusOr<Chain> chain = Chain::Parse(message.last_chain(), limits::kSteps);
  if (!chain.ok()) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_view", "in its last chain, ",
                   SentenceOf(chain.status()));
  }
  view.last_chain = *chain;
  return view;
}

void FillFrame(const Match& match, v1::Frame& frame) {
  frame.Clear();
  frame.set_tick(match.tick().value());
  for (const SeatNumber seat : match.all_seats()) {
    FillSeatFrame(match, seat, *frame.add_seats());
  }
  for (const auto& [cell, item] : match.items()) {
    v1::PlacedItem& placed = *frame.add_items();
    FillPosition(cell, *placed.mutable_position());
    placed.set_letter(std::string(1, item.letter));
    placed.set_contents(item.contents);
  }
  for (const Shot& shot : match.events().shots) FillShot(shot, *frame.add_shots());
  for (const Death& death : match.events().deaths) *frame.add_deaths() = ToProto(death);
  if (const std::optional<Collapse>& collapse = match.collapse()) {
    FillPosition(collapse->center, *frame.mutable_collapse()->mutable_center());
    frame.mutable_collapse()->set_radius(collapse->radius);
    frame.mutable_collapse()->set_next_tick(collapse->next_tick.value());
  }
}

v1::MatchResult ResultOf(const Match& match) {
  v1::MatchResult result;
  result.set_ticks(match.tick().value());
  for (const SeatNumber seat : match.all_seats()) {
    const Fighter& fighter = match.fighter(seat);
    v1::SeatResult& seat_result = *result.add_seats();
    seat_result.set_score(match.score(seat));
    seat_result.set_kills(fighter.kills);
    if (fighter.death) *seat_result.mutable_death() = ToProto(*fighter.death);
  }
  return result;
}

absl::string_view NameOf(Direction way) {
  constexpr absl::string_view kNames[] = {"up", "right", "down", "left"};
  return kNames[IndexOf(way)];
}

absl::string_view NameOf(v1::DeathCause cause) {
  constexpr absl::string_view kNames[] = {"unknown", "attack", "mine",   "water",
                                          "void",    "foil",   "removed"};
  static_assert(std::size(kNames) == v1::DeathCause_ARRAYSIZE);
  return kNames[v1::DeathCause_IsValid(cause) ? cause : v1::DEATH_CAUSE_UNSPECIFIED];
}

}  // namespace darkforest
