#include "tools/play/screen.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "common/game/map.h"
#include "services/match/engine/geometry.h"
#include "services/match/engine/match_rules.h"
#include "services/match/engine/messages.h"

namespace darkforest::play {
namespace {

// How many cells are drawn on each side of the player. With the keys, that fills 24 lines.
constexpr int kRadius = 8;
constexpr int kSide = 2 * kRadius + 1;
constexpr size_t kLettersShown = 32;

std::string DrawCell(char letter, Direction facing, bool in_colour) {
  const auto paint = [&](const char* colour, char symbol) {
    const std::string cell = {symbol, ' '};
    return in_colour ? absl::StrCat("\x1b[", colour, "m", cell, "\x1b[0m") : cell;
  };
  switch (letter) {
    case kGround:
      return paint("2", '.');
    case kTree:
      return paint("32", 'T');
    case kWater:
      return paint("1;34", '~');
    case kVoid:
      return paint("35", '#');
    case kSelf:
      return paint("1", "^>v<"[IndexOf(facing)]);
    case kPlayer:
    case kMine:
      return paint("1;31", letter);
    default:
      return absl::ascii_isupper(letter) ? paint(letter == kFlag ? "1;33" : "36", letter) : "  ";
  }
}

std::vector<std::string> LayLanes(const v1::View& view, Direction facing) {
  std::vector<std::string> rows(kSide, std::string(kSide, ' '));
  const auto lay = [&](Position start, const std::string& lane) {
    for (int distance = 0; distance < std::min<int>(lane.size(), kRadius + 1); ++distance) {
      const Position cell = start.Towards(facing, distance);
      rows[cell.row][cell.col] = lane[distance];
    }
  };
  const Position self = {kRadius, kRadius};
  lay(self.Towards(LeftOf(facing)), view.left());
  lay(self, view.center());
  lay(self.Towards(RightOf(facing)), view.right());
  return rows;
}

std::string Letters(const std::string& letters) {
  return Printable(letters.substr(0, kLettersShown)) +
         (letters.size() > kLettersShown ? "..." : "");
}

std::array<std::string, kSide> Panel(const v1::View& view, Direction facing, uint32_t ticks) {
  return {absl::StrCat("tick    ", view.tick(), " of ", ticks),
          absl::StrCat("hp      ", view.hp(), "   armor ", view.armor()),
          absl::StrCat("facing  ", NameOf(facing)),
          "bag     " + Letters(view.bag()),
          "last    " + Printable(view.last_chain()),
          "",
          "left    " + Letters(view.left()),
          "center  " + Letters(view.center()),
          "right   " + Letters(view.right()),
          "",
          "F flag: survive with it to score",
          "E enemy  P pack   T tree",
          "U USP    K AK-47  A AWP  D droplet",
          "R armor  B medkit S sophon",
          "V foil, which starts the collapse",
          "deadly:  ~ water  # void  M mine"};
}

}  // namespace

std::string DrawView(const v1::View& view, uint32_t ticks, bool in_colour) {
  const Direction facing = kDirections[(view.facing() - v1::DIRECTION_UP) & 3];
  const std::vector<std::string> rows = LayLanes(view, facing);
  const std::array<std::string, kSide> panel = Panel(view, facing, ticks);
  std::string text;
  for (int row = 0; row < kSide; ++row) {
    std::string line;
    for (const char letter : rows[row]) line += DrawCell(letter, facing, in_colour);
    absl::StrAppend(&line, "| ", panel[row]);
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return text;
}

}  // namespace darkforest::play
