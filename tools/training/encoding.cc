#include "tools/training/encoding.h"

#include <algorithm>
#include <utility>

#include "common/base/check.h"
#include "common/base/status.h"
#include "services/match/engine/messages.h"

namespace darkforest::training {

Encoding::Encoding(EncodingTables tables, uint32_t max_steps) : tables_(std::move(tables)) {
  DF_CHECK(tables_.bag.size() == Inventory::kKinds && tables_.punching.size() <= kMostActions &&
           tables_.firing.size() == tables_.punching.size());
  for (size_t code = 0; code < tables_.letters.size(); ++code) {
    codes_[static_cast<uint8_t>(tables_.letters[code])] = code;
  }
  for (size_t action = 0; action < tables_.punching.size(); ++action) {
    const absl::StatusOr<Chain> punch = Chain::ParseOrNothing(tables_.punching[action], max_steps);
    const absl::StatusOr<Chain> fire = Chain::ParseOrNothing(tables_.firing[action], max_steps);
    chains_.push_back({punch.value_or(Chain()), fire.value_or(Chain())});
    refusals_.emplace_back(SentenceOf(punch.status()));
    refuses_any_ |= !punch.ok();
  }
}

Inventory Encoding::InventoryOf(absl::string_view bag) const {
  Inventory inventory;
  for (size_t kind = 0; kind < Inventory::kKinds; ++kind) {
    inventory.counts[kind] = std::ranges::count(bag, tables_.bag[kind]);
  }
  for (const char weapon : tables_.weakest_first) {
    if (const size_t slot = bag.rfind(weapon); slot != bag.npos) inventory.weapon_slot = slot;
  }
  return inventory;
}

void Encoding::WriteLanes(const View& view, size_t depth, uint8_t* out) const {
  WriteLane(view.left, depth, out);
  WriteLane(view.center, depth, out + depth);
  WriteLane(view.right, depth, out + 2 * depth);
}

void Encoding::WriteLane(absl::string_view lane, size_t depth, uint8_t* out) const {
  const auto code_of = [&](uint8_t letter) { return codes_[letter]; };
  std::fill(std::ranges::transform(lane.substr(0, depth), out, code_of).out, out + depth, 0);
}

void Encoding::WriteState(const Match& match, StateArrays& out) const {
  const Board& board = match.board();
  int32_t* const flags = out.flags;
  for (int row = 0; row < board.rows(); ++row) {
    const absl::string_view line = board.Line({row, 0}, Direction::kRight);
    WriteLane(line, line.size(), out.board);
    out.board += line.size();
    out.flags = std::ranges::transform(line, out.flags, [](char at) { return at == kFlag; }).out;
  }
  for (const auto& [cell, pack] : match.packs()) {
    flags[cell.row * board.cols() + cell.col] = std::ranges::count(pack.contents, kFlag);
  }
  for (const SeatNumber seat : match.all_seats()) {
    const Fighter& fighter = match.fighter(seat);
    const std::array<int32_t, kPlayerNumbers> numbers = {fighter.position.row,
                                                         fighter.position.col,
                                                         ToProto(fighter.facing),
                                                         fighter.alive() ? fighter.hp : 0,
                                                         fighter.alive() ? fighter.armor : 0,
                                                         static_cast<int32_t>(fighter.kills)};
    out.players = std::ranges::copy(numbers, out.players).out;
    out.players = std::ranges::copy(InventoryOf(fighter.bag).counts, out.players).out;
  }
  const Collapse collapse = match.collapse().value_or(Collapse());
  const std::array<int32_t, kClockNumbers> clock = {
      static_cast<int32_t>(match.tick().value()), collapse.center.row, collapse.center.col,
      collapse.radius, static_cast<int32_t>(collapse.next_tick.value())};
  out.clock = std::ranges::copy(clock, out.clock).out;
}

}  // namespace darkforest::training
