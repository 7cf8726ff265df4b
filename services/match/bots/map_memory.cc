#include "services/match/bots/map_memory.h"

#include "common/game/map.h"
#include "services/match/bots/tactics.h"

namespace darkforest::bots {
namespace {

char TerrainUnder(char letter) {
  return letter == kTree || letter == kWater || letter == kVoid ? letter : kGround;
}

// The way that `chain` walked, for a player who began it facing `facing`.
std::optional<Direction> WayWalked(const Chain& chain, Direction facing) {
  for (uint32_t i = 0; i < chain.size(); ++i) {
    if (chain[i] == Step::kWalk) return facing;
    if (IsTurn(chain[i])) facing = DirectionOf(chain[i]);
  }
  return std::nullopt;
}

}  // namespace

void MapMemory::Observe(const View& view) {
  // A tick is sent again after a change of host. Its walk must not be counted twice.
  if (tick_ == view.tick) return;
  here_ = Locate(view);
  if (MisfitAt(here_, view).impossible > 0) {
    *this = MapMemory();
    news_tick_ = view.tick;
  }
  ForEachSeen(view, here_, [&](Position cell, char letter) { Draw(cell, letter, view.tick); });
  facing_ = view.facing;
  tick_ = view.tick;
}

Position MapMemory::Locate(const View& view) const {
  const std::optional<Direction> way = WayWalked(view.last_chain, facing_);
  if (!way) return here_;
  const Position moved = here_.Towards(*way);
  // Whoever blocked the walk would still be standing there.
  const absl::string_view ahead = LineOfSight(view, *way);
  const bool may_be_blocked = ahead.empty() || ahead[0] == kPlayer;
  const Misfit if_moved = MisfitAt(moved, view);
  if (!may_be_blocked && if_moved.impossible == 0) return moved;
  const Misfit if_blocked = MisfitAt(here_, view);
  if (if_blocked == if_moved) return ahead.empty() ? moved : here_;
  return if_blocked < if_moved ? here_ : moved;
}

MapMemory::Misfit MapMemory::MisfitAt(Position here, const View& view) const {
  Misfit misfit;
  ForEachSeen(view, here, [&](Position cell, char letter) {
    const char remembered = at(cell).letter;
    if (remembered == kUnseen || remembered == letter) return;
    if (letter != kVoid && TerrainUnder(letter) != TerrainUnder(remembered)) {
      ++misfit.impossible;
    } else if (letter != kPlayer && letter != kSelf) {
      ++misfit.unlikely;
    }
  });
  return misfit;
}

void MapMemory::Draw(Position cell, char letter, TickNumber tick) {
  const char remembered = at(cell).letter;
  const bool collapsed = letter == kVoid && remembered != kVoid && remembered != kUnseen;
  if (collapsed || (letter != remembered && IsItem(letter))) news_tick_ = tick;
  if (collapsed || letter == kFoil) {
    for (int row = cell.row - 1; row <= cell.row + 1; ++row) {
      for (int col = cell.col - 1; col <= cell.col + 1; ++col) cells_[{row, col}].doomed = true;
    }
  }
  const bool occupied = letter == kPlayer || letter == kSelf;
  Cell& memory = cells_[cell];
  memory.letter = occupied ? kGround : letter;
  memory.taken = letter == kPlayer;
  memory.proven |= occupied || IsItem(letter);
  memory.seen_tick = tick;
}

}  // namespace darkforest::bots
