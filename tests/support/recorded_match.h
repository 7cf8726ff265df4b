#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "common/base/bytes.h"
#include "common/base/random.h"
#include "services/match/replay/recording.h"
#include "tests/support/drawn_match.h"

namespace darkforest {

// The header of a match on one row of ground, whose seed is chosen to give `row`: flags, dots, and
// the players a, b, c and so on, named so and numbered from 1. `settings` is in text format.
inline v1::ReplayHeader HeaderOfRow(const std::string& row, const std::string& settings) {
  v1::ReplayHeader header;
  header.set_season(1);
  header.set_match(1);
  *header.mutable_settings() = NoItems();
  header.mutable_settings()->MergeFrom(TextProto<v1::MatchSettings>(settings));
  header.mutable_settings()->set_map(std::string(row.size(), kGround));
  header.mutable_settings()->mutable_items()->mutable_flag()->set_count(
      std::ranges::count(row, kFlag));
  for (char player = 'a'; row.find(player) != std::string::npos; ++player) {
    v1::Seat& seat = *header.add_seats();
    seat.set_player(header.seats_size());
    seat.set_name(std::string(1, player));
  }

  const MatchSetup setup = MatchSetup::Compile(header.settings(), header.seats_size()).value();
  for (uint64_t number = 0;; ++number) {
    const Placement placement = setup.Place(SeedFromNumber(number));
    std::string drawn(row.size(), '.');
    for (const auto& [cell, letter] : placement.items) drawn[cell.col - 1] = letter;
    for (size_t seat = 0; seat < placement.spawns.size(); ++seat) {
      drawn[placement.spawns[seat].col - 1] = static_cast<char>('a' + seat);
    }
    if (drawn == row) {
      header.set_seed(AsString(SeedFromNumber(number)));
      return header;
    }
  }
}

// A tick of chains such as "a tl;w", in order of arrival.
inline TickInput TickOf(const std::vector<std::string>& chains) {
  return {.moves = MovesOf(chains)};
}

}  // namespace darkforest
