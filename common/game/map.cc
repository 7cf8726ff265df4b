#include "common/game/map.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"

namespace darkforest {
namespace {

// A river with three fords runs from north to south, and each corner has a wood or a pond.
constexpr absl::string_view kStandardMap = R"(
GGGGGGGGGGGWGGGGGGGGGGGGG
GGTTGGGGGGGWGGGGGGGTTTGGG
GTTTTGGGTGGWWGGGGGGGTTTGG
GTTGGGGGTGGGGGGGTGGGGGTGG
GGTGGGGGGGGGGGGGTGGGGGGGG
GGGGGTTGGGGGWGGGGGGGWWGGG
GGGGGTGGGGGGWWGGGGGWWWGGG
GGGGGGGGGGGGGWGGTTGGWGGGG
GWWGGGGGTTGGGWGGGTGGGGGGG
GWWWGGGGGTGGGWGGGGGGGGTTG
GGWGGGGGGGGGWWGGGGGGGGGTG
GGGGGGTGGGGGGGGGGGTGGGGGG
GGGGGGTTGGGGGGGGGTTGGGGGG
GGGGGGTGGGGGGGGGGGTGGGGGG
GTGGGGGGGGGWWGGGGGGGGGGGG
GTTGGGGGGGGWGGGTGGGGGTTGG
GGGGGGGTGGGWGGGTTGGGGGTGG
GGGGTGGTTGGWGGGGGGGGGGGGG
GGGTTGGGGGGWWGGGGGGWWWWWW
GGGTGGGGGGGGWWWGGWWWGGGGG
GGGGGGGGTGGGGGGGGGGGGGGGG
GGTGGGGGTGGGGGGGGGGGGGTGG
GGTTTGGGGGGGWGGGTTGGGTTGG
GGGTTTGGGGGWWGGGGTGGGTTGG
GGGGGGGGGGGWGGGGGGGGGGGGG
)";

template <typename... Pieces>
absl::Status InvalidMap(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_map", sentence...);
}

absl::Status MapTooLarge() {
  return InvalidMap("a map has at most ", limits::kMapSide,
                    " rows and columns inside its ring of void");
}

// The letters of one line, in upper case.
absl::StatusOr<std::string> ReadMapRow(absl::string_view line, int line_number) {
  const absl::string_view letters = absl::StripAsciiWhitespace(line);
  if (letters.size() > limits::kMapSide + 2) return MapTooLarge();
  std::string row = absl::AsciiStrToUpper(letters);
  const size_t unknown = row.find_first_not_of({kGround, kTree, kWater, kVoid});
  if (unknown == std::string::npos) return row;
  return InvalidMap("line ", line_number, ", column ", letters.data() - line.data() + unknown + 1,
                    ": \"", Printable(FirstCharacters(letters.substr(unknown), 1)),
                    "\" is not terrain; use G (ground), T (tree), W (water) or 0 (void)");
}

}  // namespace

absl::StatusOr<Map> Map::Parse(absl::string_view text) {
  DF_ASSIGN_OR_RETURN(text, DecodeText(text));
  const std::string lines =
      absl::StrReplaceAll(absl::StripTrailingAsciiWhitespace(text), {{"\r\n", "\n"}, {"\r", "\n"}});
  std::string cells;
  size_t cols = 0;
  int line_number = 0;
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    DF_ASSIGN_OR_RETURN(const std::string row, ReadMapRow(line, ++line_number));
    if (cells.empty()) cols = row.size();
    if (row.size() != cols) {
      return InvalidMap("line ", line_number, ", column ", std::min(row.size(), cols) + 1,
                        ": this row has ", row.size(), " cells and the first has ", cols,
                        "; make every row the same length");
    }
    cells += row;
    if (cells.size() > cols * (limits::kMapSide + 2)) return MapTooLarge();
  }
  if (cells.empty()) return InvalidMap("the map is empty; write a row of G, T, W or 0 a line");

  Map map(static_cast<int>(cols), std::move(cells));
  if (!map.EdgeIsVoid()) map = map.InRingOfVoid();
  if (std::max(map.rows(), map.cols()) > limits::kMapSide + 2) return MapTooLarge();
  return map;
}

const Map& Map::Standard() {
  static const Map* const map = new Map(Parse(kStandardMap).value());
  return *map;
}

int Map::GroundCells() const { return static_cast<int>(std::ranges::count(cells_, kGround)); }

std::string Map::ToText() const {
  std::string text;
  for (int row = 0; row < rows(); ++row) text.append(cells_, row * cols_, cols_).push_back('\n');
  return text;
}

bool Map::EdgeIsVoid() const {
  for (int row = 0; row < rows(); ++row) {
    if (at(row, 0) != kVoid || at(row, cols_ - 1) != kVoid) return false;
  }
  for (int col = 0; col < cols_; ++col) {
    if (at(0, col) != kVoid || at(rows() - 1, col) != kVoid) return false;
  }
  return true;
}

Map Map::InRingOfVoid() const {
  const int ringed_cols = cols_ + 2;
  std::string ringed((rows() + 2) * ringed_cols, kVoid);
  for (int row = 0; row < rows(); ++row) {
    ringed.replace((row + 1) * ringed_cols + 1, cols_, cells_, row * cols_, cols_);
  }
  return {ringed_cols, std::move(ringed)};
}

}  // namespace darkforest
