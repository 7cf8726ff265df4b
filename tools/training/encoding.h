#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "services/match/engine/chain.h"
#include "services/match/engine/match.h"

namespace darkforest::training {

// What the numbers of an observation and of an action mean. The Python package's
// training/encoding.py decides all of it, so that a bot needs no compiled code.
struct EncodingTables {
  // A cell's code is its letter's place here.
  std::string letters;
  // The things that are counted in a bag, in order.
  std::string bag;
  // The weapons that beat a punch.
  std::string weakest_first;
  // Each action's chain for a seat that punches, and for one that fires slot 0.
  std::vector<std::string> punching;
  std::vector<std::string> firing;
};

// A bag, as an observation and an action need it.
struct Inventory {
  static constexpr size_t kKinds = 7;

  std::array<int32_t, kKinds> counts{};
  // The last slot with the strongest weapon, or -1 for the punch.
  int32_t weapon_slot = -1;
};

// Applies the tables.
class Encoding {
 public:
  // An action is a byte, and one value is left for a chain that was given as text.
  static constexpr size_t kMostActions = 255;
  // The numbers of a player in a state, which the bag's counts follow.
  static constexpr size_t kPlayerNumbers = 6;
  static constexpr size_t kClockNumbers = 5;

  Encoding(EncodingTables tables, uint32_t max_steps);

  size_t actions() const { return chains_.size(); }
  // False, and the chain is empty, if the action does nothing or is refused.
  bool FillChain(uint8_t action, const Inventory& inventory, Chain& chain) const {
    const Chain& known = chains_[action][inventory.weapon_slot >= 0];
    const bool acts = !known.empty();
    chain.AssignWithSlot(known, inventory.weapon_slot);
    return acts;
  }
  // Why the rules refuse an action; empty if they accept it.
  const std::string& RefusalOf(uint8_t action) const { return refusals_[action]; }
  bool refuses_any() const { return refuses_any_; }

  Inventory InventoryOf(absl::string_view bag) const;

  // Writes `depth` codes for each lane, with 0 for those past its end.
  void WriteLanes(const View& view, size_t depth, uint8_t* out) const;
  // By letter.
  const std::array<uint8_t, 256>& codes() const { return codes_; }

  // Where the whole state of a match goes.
  struct StateArrays {
    // For each cell, its code and how many flags lie there, loose or in a pack.
    uint8_t* board;
    int32_t* flags;
    // For each seat: row, column, facing, hp, armor, kills and the bag's counts.
    int32_t* players;
    // The tick, and the collapse's row, column, radius and next tick, or zeros.
    int32_t* clock;
  };
  // Leaves `out` where the next match goes.
  void WriteState(const Match& match, StateArrays& out) const;

 private:
  void WriteLane(absl::string_view lane, size_t depth, uint8_t* out) const;

  EncodingTables tables_;
  std::array<uint8_t, 256> codes_{};
  // By action, and then by whether the seat has a weapon.
  std::vector<std::array<Chain, 2>> chains_;
  std::vector<std::string> refusals_;
  bool refuses_any_ = false;
};

}  // namespace darkforest::training
