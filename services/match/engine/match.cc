#include "services/match/engine/match.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "common/base/check.h"
#include "common/game/limits.h"
#include "common/game/map.h"

namespace darkforest {

static_assert(limits::kSeats <= std::numeric_limits<uint8_t>::max());

Match::Match(const MatchSetup& setup, const Placement& placement, const Bytes32& seed)
    : rules_(setup.rules()),
      board_(setup.terrain()),
      occupants_(board_.rows() * board_.cols()),
      order_random_(seed, kOrderStream),
      living_(setup.seats()),
      lanes_(3 * (std::max(board_.rows(), board_.cols()) + Board::kPadding + 1), '\0') {
  DF_CHECK(placement.spawns.size() == setup.seats());
  for (const auto& [cell, letter] : placement.items) {
    DF_CHECK(board_.at(cell) == kGround);
    board_.Set(cell, letter);
    items_[cell].letter = letter;
  }
  fighters_.reserve(setup.seats());
  for (const Position cell : placement.spawns) {
    DF_CHECK(board_.at(cell) == kGround);
    fighters_.push_back({.position = cell, .hp = rules_.hp, .armor = rules_.armor});
    Stand(SeatNumber(seats() - 1));
  }
}

void Match::Step(absl::Span<const SeatNumber> removed, absl::Span<const Move> moves) {
  events_.shots.clear();
  events_.pick_ups.clear();
  events_.deaths.clear();
  TakeMoves(moves);
  for (const SeatNumber seat : removed) {
    DF_CHECK(seat.value() < seats());
    if (alive(seat)) DropBagAndKill(seat, v1::DEATH_CAUSE_REMOVED);
  }
  for (const SeatNumber seat : events_.order) RunChain(seat);
  if (collapse_ && collapse_->next_tick == tick_) ExpandCollapse();
  tick_ = tick_ + 1;
}

// Gives each seat its chain, and settles the order in which they run.
void Match::TakeMoves(absl::Span<const Move> moves) {
  std::vector<SeatNumber>& order = events_.order;
  for (const SeatNumber seat : order) fighters_[seat].last_chain = Chain();
  order.clear();
  for (const auto& [seat, chain] : moves) {
    DF_CHECK(seat.value() < seats() && !chain.empty() && fighters_[seat].last_chain.empty());
    fighters_[seat].last_chain = chain;
    order.push_back(seat);
  }
  if (!rules_.shuffled) return;
  if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
  order_random_.Shuffle(order);
}

void Match::RunChain(SeatNumber seat) {
  Fighter& fighter = fighters_[seat];
  const Chain chain = fighter.last_chain;
  for (uint32_t i = 0; i < chain.size() && fighter.alive(); ++i) {
    const darkforest::Step step = chain[i];
    if (IsTurn(step)) {
      fighter.facing = DirectionOf(step);
    } else if (step == darkforest::Step::kWalk) {
      Walk(seat);
    } else if (step == darkforest::Step::kPunch) {
      Attack(seat, rules_.punch, std::nullopt);
    } else {
      Fire(seat, chain.slot());
    }
  }
}

void Match::Walk(SeatNumber seat) {
  Fighter& fighter = fighters_[seat];
  const Position target = fighter.position.Towards(fighter.facing);
  const char letter = board_.at(target);
  if (letter == kTree || letter == kPlayer) return;
  board_.Set(fighter.position, kGround);
  fighter.position = target;
  if (letter == kWater || letter == kVoid) {
    Kill(seat, letter == kWater ? v1::DEATH_CAUSE_WATER : v1::DEATH_CAUSE_VOID);
    return;
  }
  Stand(seat);
  if (letter != kGround) TakeItem(seat);
}

void Match::Stand(SeatNumber seat) {
  const Position cell = fighters_[seat].position;
  board_.Set(cell, kPlayer);
  OccupantOf(cell) = seat.value();
}

void Match::TakeItem(SeatNumber seat) {
  Fighter& fighter = fighters_[seat];
  const Item item = std::move(items_.extract(fighter.position).mapped());
  const uint32_t flags_before = fighter.flags;
  if (item.letter == kPack) {
    for (const char letter : item.contents) Gain(fighter, letter);
  } else if (item.letter == kMedkit) {
    fighter.hp += rules_.medkit_amount;
  } else if (item.letter == kFoil) {
    collapse_ = Collapse{.center = fighter.position, .next_tick = tick_ + rules_.foil_period - 1};
  } else if (item.letter != kMine) {
    Gain(fighter, item.letter);
  }
  events_.pick_ups.push_back({seat, item.letter, item.dropped_by, fighter.flags - flags_before});
  if (item.letter == kMine) DropBagAndKill(seat, v1::DEATH_CAUSE_MINE);
}

// Puts an item in the bag, with its effect.
void Match::Gain(Fighter& fighter, char letter) {
  fighter.bag.push_back(letter);
  if (letter == kFlag) ++fighter.flags;
  if (letter == kArmor) fighter.armor += rules_.armor_amount;
  if (letter == kSophon) fighter.has_sophon = true;
}

void Match::Fire(SeatNumber seat, uint32_t slot) {
  std::string& bag = fighters_[seat].bag;
  if (slot >= bag.size()) return;
  const char letter = bag[slot];
  const std::optional<Weapon> weapon = rules_.WeaponOf(letter);
  if (!weapon) return;
  if (letter == kDroplet) bag.erase(slot, 1);
  Attack(seat, *weapon, letter);
}

void Match::Attack(SeatNumber seat, Weapon weapon, std::optional<char> letter) {
  Fighter& attacker = fighters_[seat];
  const Position from = attacker.position;
  const absl::string_view line = board_.Line(from, attacker.facing).substr(0, weapon.range + 1);
  Shot& shot = events_.shots.emplace_back();
  shot.seat = seat;
  shot.weapon = letter;
  shot.from = from;
  shot.to = from.Towards(attacker.facing, line.size() - 1);
  for (size_t distance = line.find(kPlayer, 1); distance != absl::string_view::npos;
       distance = line.find(kPlayer, distance + 1)) {
    const Position cell = from.Towards(attacker.facing, distance);
    const SeatNumber target_seat(OccupantOf(cell));
    Fighter& target = fighters_[target_seat];
    shot.hit_seats.push_back(target_seat);
    target.hp -= std::max(0, weapon.damage - target.armor);
    if (target.hp <= 0) {
      ++attacker.kills;
      DropBagAndKill(target_seat, v1::DEATH_CAUSE_ATTACK, seat);
    }
    if (letter != kDroplet) {
      shot.to = cell;
      return;
    }
  }
}

// Empties the bag. The caller must redraw the player's cell.
void Match::Kill(SeatNumber seat, v1::DeathCause cause, std::optional<SeatNumber> killer) {
  Fighter& fighter = fighters_[seat];
  fighter.death = events_.deaths.emplace_back(Death{seat, tick_, cause, killer});
  fighter.bag.clear();
  fighter.flags = 0;
  --living_;
}

void Match::DropBagAndKill(SeatNumber seat, v1::DeathCause cause,
                           std::optional<SeatNumber> killer) {
  Fighter& fighter = fighters_[seat];
  board_.Set(fighter.position, fighter.bag.empty() ? kGround : kPack);
  if (!fighter.bag.empty()) items_[fighter.position] = {kPack, seat, std::move(fighter.bag)};
  Kill(seat, cause, killer);
}

void Match::ExpandCollapse() {
  collapse_->next_tick = tick_ + rules_.foil_period;
  const int radius = ++collapse_->radius;
  const Position center = collapse_->center;
  const int last_row = std::min(center.row + radius, board_.rows() - 1);
  for (int row = std::max(center.row - radius, 0); row <= last_row; ++row) {
    // After the first expansion, all but the square's rim is void already.
    const bool whole_row = radius == 1 || std::abs(row - center.row) == radius;
    for (int col = center.col - radius; col <= center.col + radius;
         col += whole_row ? 1 : 2 * radius) {
      if (col >= 0 && col < board_.cols()) Swallow({row, col});
    }
  }
}

void Match::Swallow(Position cell) {
  if (board_.at(cell) == kPlayer) Kill(SeatNumber(OccupantOf(cell)), v1::DEATH_CAUSE_FOIL);
  items_.erase(cell);
  board_.Set(cell, kVoid);
}

}  // namespace darkforest
