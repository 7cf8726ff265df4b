#include "services/match/engine/match.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "common/base/check.h"
#include "common/game/map.h"

namespace darkforest {
namespace {

inline void ClearHappenings(TickEvents& events) {
  events.shots.clear();
  events.pick_ups.clear();
  events.deaths.clear();
}

}  // namespace

Match::Match(const MatchSetup& setup)
    : rules_(setup.rules()),
      board_(setup.terrain()),
      order_random_(Bytes32()),
      lanes_(3 * (std::max(board_.rows(), board_.cols()) + Board::kPadding + 1), '\0') {}

Match::Match(const MatchSetup& setup, const Placement& placement, const Bytes32& seed)
    : Match(setup) {
  DF_CHECK(placement.spawns.size() == setup.seats());
  const auto put = [&](Position cell, char letter) {
    DF_CHECK(board_.at(cell) == kGround);
    board_.Set(cell, letter);
  };
  for (const auto& [cell, letter] : placement.items) put(cell, letter);
  for (const Position cell : placement.spawns) put(cell, kPlayer);
  placement_ = placement;
  order_random_ = Random(seed, kOrderStream);
  SeatPlayers();
}

void Match::Restart(const MatchSetup& setup, const Bytes32& seed) {
  board_ = setup.terrain();
  setup.Place(seed, placement_, board_);
  packs_.clear();
  collapse_.reset();
  tick_ = TickNumber();
  order_random_ = Random(seed, kOrderStream);
  events_.order.clear();
  ClearHappenings(events_);
  SeatPlayers();
}

void Match::SeatPlayers() {
  fighters_.clear();
  for (const Position cell : placement_.spawns) {
    fighters_.push_back({.position = cell, .hp = rules_.hp, .armor = rules_.armor});
  }
  living_ = seats();
}

absl::btree_map<Position, Item> Match::items() const {
  absl::btree_map<Position, Item> items = packs_;
  for (const auto& [cell, letter] : placement_.items) {
    if (board_.at(cell) == letter) items[cell].letter = letter;
  }
  return items;
}

void Match::Step(absl::Span<const SeatNumber> removed, absl::Span<const Move> moves) {
  ClearHappenings(events_);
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
  order.resize(moves.size());
  const uint32_t count = seats();
  Fighter* const fighters = fighters_.data();
  SeatNumber* next = order.data();
  for (const auto& [seat, chain] : moves) {
    DF_CHECK(seat.value() < count && !chain.empty() && fighters[seat.value()].last_chain.empty());
    fighters[seat.value()].last_chain = chain;
    *next++ = seat;
  }
  if (!rules_.shuffled || order.size() < 2) return;
  if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
  order_random_.Shuffle(order);
}

// Turns only set the facing, so it goes straight to the walk and the attack.
inline void Match::RunChain(SeatNumber seat) {
  Fighter& fighter = fighters_[seat];
  if (!fighter.alive()) return;
  const Chain& chain = fighter.last_chain;
  if (chain.attack_index() < chain.walk_index()) Strike(seat);
  if (chain.walks()) {
    fighter.facing = chain.FacingAfter(chain.walk_index(), fighter.facing);
    Walk(seat);
    if (!fighter.alive()) return;
    if (chain.attack_index() > chain.walk_index() && chain.attacks()) Strike(seat);
  }
  fighter.facing = chain.FacingAfter(chain.size(), fighter.facing);
}

void Match::Strike(SeatNumber seat) {
  Fighter& fighter = fighters_[seat];
  const Chain& chain = fighter.last_chain;
  fighter.facing = chain.FacingAfter(chain.attack_index(), fighter.facing);
  if (chain[chain.attack_index()] == darkforest::Step::kPunch) {
    Attack(seat, rules_.punch, std::nullopt);
  } else {
    Fire(seat, chain.slot());
  }
}

inline void Match::Walk(SeatNumber seat) {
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
  board_.Set(target, kPlayer);
  if (letter != kGround) TakeItem(seat, letter);
}

SeatNumber Match::OccupantOf(Position cell) const {
  const auto is_there = [&](const Fighter& fighter) {
    return fighter.position == cell && fighter.alive();
  };
  return SeatNumber(std::ranges::find_if(fighters_, is_there) - fighters_.begin());
}

void Match::TakeItem(SeatNumber seat, char letter) {
  Fighter& fighter = fighters_[seat];
  const uint32_t flags_before = fighter.flags;
  SeatNumber dropped_by;
  if (letter == kPack) {
    const Item pack = std::move(packs_.extract(fighter.position).mapped());
    dropped_by = pack.dropped_by;
    for (const char held : pack.contents) Gain(fighter, held);
  } else if (letter == kMedkit) {
    fighter.hp += rules_.medkit_amount;
  } else if (letter == kFoil) {
    collapse_ = Collapse{.center = fighter.position, .next_tick = tick_ + rules_.foil_period - 1};
  } else if (letter != kMine) {
    Gain(fighter, letter);
  }
  events_.pick_ups.push_back({seat, letter, dropped_by, fighter.flags - flags_before});
  if (letter == kMine) DropBagAndKill(seat, v1::DEATH_CAUSE_MINE);
}

// Puts an item in the bag, with its effect.
void Match::Gain(Fighter& fighter, char letter) {
  fighter.bag.push_back(letter);
  if (letter == kFlag) ++fighter.flags;
  if (letter == kArmor) fighter.armor += rules_.armor_amount;
  if (letter == kSophon) fighter.has_sophon = true;
}

inline void Match::Fire(SeatNumber seat, uint32_t slot) {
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
  for (size_t distance = 1; distance < line.size(); ++distance) {
    if (line[distance] != kPlayer) continue;
    const Position cell = from.Towards(attacker.facing, distance);
    const SeatNumber target_seat = OccupantOf(cell);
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
  if (!fighter.bag.empty()) packs_[fighter.position] = {kPack, seat, std::move(fighter.bag)};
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
  if (board_.at(cell) == kPlayer) Kill(OccupantOf(cell), v1::DEATH_CAUSE_FOIL);
  packs_.erase(cell);
  board_.Set(cell, kVoid);
}

}  // namespace darkforest
