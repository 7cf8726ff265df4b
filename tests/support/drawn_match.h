#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "common/game/limits.h"
#include "common/game/map.h"
#include "services/match/engine/match.h"
#include "services/match/engine/match_setup.h"
#include "tests/support/text_proto.h"

namespace darkforest {

using Picture = std::vector<std::string>;

// Settings under which the seed places no item, so that any map has room.
inline v1::MatchSettings NoItems() {
  return TextProto<v1::MatchSettings>(R"pb(
    items {
      flag { count: 0 }
      usp { count: 0 }
      ak47 { count: 0 }
      awp { count: 0 }
      droplet { count: 0 }
      armor { count: 0 }
      medkit { count: 0 }
      sophon { count: 0 }
      mine { count: 0 }
      foil { percent: 0 }
    })pb");
}

inline SeatNumber SeatOf(char player) { return SeatNumber(player - 'a'); }

// Reads chains that each follow their player's letter, such as "a tl;w".
inline std::vector<Move> MovesOf(const std::vector<std::string>& chains) {
  std::vector<Move> moves;
  moves.reserve(chains.size());
  for (const std::string& chain : chains) {
    moves.push_back({SeatOf(chain[0]), Chain::Parse(chain.substr(2), limits::kSteps).value()});
  }
  return moves;
}

// A match whose board is drawn in letters, without its ring of void. A dot is ground, and a, b, c
// and so on are the players in seat order.
class DrawnMatch : public Match {
 public:
  explicit DrawnMatch(const Picture& picture, const std::string& settings = "")
      : Match(SetupOf(picture, settings), PlacementOf(picture)) {}

  // Plays one tick of chains, in the order given. `removed` has players' letters.
  void Play(const std::vector<std::string>& chains = {}, const std::string& removed = "") {
    std::vector<SeatNumber> seats(removed.size());
    std::ranges::transform(removed, seats.begin(), SeatOf);
    Step(seats, MovesOf(chains));
  }

  // Plays the same chains in each of several ticks.
  void Repeat(int ticks, const std::vector<std::string>& chains = {}) {
    for (int i = 0; i < ticks; ++i) Play(chains);
  }

  Picture Drawn() const {
    Picture picture;
    for (int row = 1; row < board().rows() - 1; ++row) {
      picture.emplace_back(board().Line({row, 1}, Direction::kRight).substr(0, board().cols() - 2));
      std::ranges::replace(picture.back(), kGround, '.');
    }
    for (const SeatNumber seat : all_seats()) {
      const Position cell = fighter(seat).position;
      if (alive(seat)) picture[cell.row - 1][cell.col - 1] = static_cast<char>('a' + seat.value());
    }
    return picture;
  }

  const Fighter& operator[](char player) const { return fighter(SeatOf(player)); }

  // Left, center and right.
  Picture Lanes(char player) const {
    const View view = ViewOf(SeatOf(player));
    return {std::string(view.left), std::string(view.center), std::string(view.right)};
  }

 private:
  static bool IsTerrain(char letter) {
    return letter == kTree || letter == kWater || letter == kVoid;
  }

  static Placement PlacementOf(const Picture& picture) {
    Placement placement;
    for (int row = 0; row < std::ssize(picture); ++row) {
      for (int col = 0; col < std::ssize(picture[row]); ++col) {
        const char letter = picture[row][col];
        const Position cell = {row + 1, col + 1};
        if (letter >= 'a') {
          placement.spawns.resize(std::max<size_t>(placement.spawns.size(), letter - 'a' + 1));
          placement.spawns[letter - 'a'] = cell;
        } else if (letter != '.' && !IsTerrain(letter)) {
          placement.items.emplace_back(cell, letter);
        }
      }
    }
    return placement;
  }

  static MatchSetup SetupOf(const Picture& picture, const std::string& more_settings) {
    Picture terrain = picture;
    for (std::string& row : terrain) std::ranges::replace_if(row, std::not_fn(IsTerrain), kGround);
    v1::MatchSettings settings = NoItems();
    settings.MergeFrom(TextProto<v1::MatchSettings>(more_settings));
    settings.set_map(absl::StrJoin(terrain, "\n"));
    return MatchSetup::Compile(settings, PlacementOf(picture).spawns.size()).value();
  }
};

}  // namespace darkforest
