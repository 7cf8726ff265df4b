#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "common/game/settings.h"
#include "gmock/gmock.h"
#include "tests/support/text_proto.h"
#include "tools/play/keys.h"
#include "tools/play/screen.h"

namespace darkforest::play {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The chains that `bytes` give a player who faces right.
std::vector<std::string> Chains(absl::string_view bytes, const std::string& bag = "") {
  v1::View view;
  view.set_facing(v1::DIRECTION_RIGHT);
  view.set_bag(bag);
  const MatchRules rules(DefaultSettings().matches());
  Keys keys;
  std::vector<std::string> chains;
  for (const char byte : bytes) {
    if (std::string chain = keys.Press(byte, view, rules); !chain.empty()) chains.push_back(chain);
  }
  return chains;
}

// The rows of the drawn board that show anything, from column 5 on.
std::vector<std::string> BoardRows(const std::string& view) {
  std::vector<std::string> rows;
  const std::string page = DrawView(TextProto<v1::View>(view), 10, /*in_colour=*/false);
  for (const absl::string_view line : absl::StrSplit(page, '\n', absl::SkipEmpty())) {
    const auto board = absl::StripTrailingAsciiWhitespace(line.substr(0, line.find('|')));
    if (!board.empty()) rows.emplace_back(board.substr(10));
  }
  return rows;
}

TEST(KeysTest, AKeyTurnsUnlessThePlayerFacesThatWay) {
  EXPECT_THAT(Chains("wdsa"), ElementsAre("tu", "w", "td", "tl"));
  EXPECT_THAT(Chains("\x1b[A\x1b[C\x1bOB\x1b[D"), ElementsAre("tu", "w", "td", "tl"));
  EXPECT_THAT(Chains("A."), ElementsAre("tl;w", "tr"));
}

TEST(KeysTest, OtherEscapeSequencesDoNothing) {
  EXPECT_THAT(Chains("\x1b[15~\x1b[1;5H"), IsEmpty());
}

TEST(KeysTest, FireSavesTheDropletAndFallsBackToAPunch) {
  EXPECT_THAT(Chains("f", "FDUK"), ElementsAre("s3"));
  EXPECT_THAT(Chains("f", "FD"), ElementsAre("s1"));
  EXPECT_THAT(Chains("f", "FR"), ElementsAre("s-1"));
}

TEST(KeysTest, ATypedChainIsSentWholeOnEnter) {
  EXPECT_THAT(Chains(":tl;s0;x\x7fw\nd"), ElementsAre("tl;s0;w", "w"));
}

TEST(ScreenTest, LanesLieWhereTheyAreOnTheBoard) {
  EXPECT_THAT(BoardRows(R"(facing: DIRECTION_UP left: "GT" center: "XGF" right: "W0")"),
              ElementsAre("      F",    //
                          "    T . #",  //
                          "    . ^ ~"));
  EXPECT_THAT(BoardRows(R"(facing: DIRECTION_LEFT left: "GT" center: "XGE" right: "W0")"),
              ElementsAre("    # ~",  //
                          "  E . <",  //
                          "    T ."));
}

TEST(ScreenTest, ASophonsLaneIsCutAtTheEdgeOfTheScreen) {
  EXPECT_THAT(BoardRows("facing: DIRECTION_RIGHT center: 'X" + std::string(400, 'G') + "'"),
              ElementsAre("      > . . . . . . . ."));
}

}  // namespace
}  // namespace darkforest::play
