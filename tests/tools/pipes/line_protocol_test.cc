#include "tools/pipes/line_protocol.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

TEST(LineProtocolTest, AMatchBeginsWithItsMapAndSettings) {
  EXPECT_THAT(MatchLines(TextProto<v1::MatchSettings>(R"pb(ticks: 9 map: "000\n0G0\n000\n")pb"), 4),
              testing::MatchesRegex("match 4 9\nmap 000\nmap 0G0\nmap 000\n"
                                    "settings \\{[^\n]*\"ticks\":9[^\n]*\\}\n"));
}

TEST(LineProtocolTest, AViewHasADashForEachEmptyField) {
  View view = {.tick = TickNumber(7), .hp = 90, .left = "GT", .center = "XF", .right = "W0"};
  std::string lines;
  AppendViewLine(view, std::nullopt, lines);
  view.bag = "FU";
  view.armor = 5;
  view.facing = Direction::kUp;
  view.last_chain.Turn(Direction::kUp).Walk();
  AppendViewLine(view, 0, lines);
  EXPECT_EQ(lines, "view 7 - 90 0 r - GT XF W0 -\nview 7 0 90 5 u FU GT XF W0 tu;w\n");
}

TEST(LineProtocolTest, AnEndGivesPointsAndCause) {
  EXPECT_EQ(EndLine(3, v1::DEATH_CAUSE_UNSPECIFIED), "end 3 survived\n");
  EXPECT_EQ(EndLine(0, v1::DEATH_CAUSE_MINE), "end 0 mine\n");
}

TEST(LineProtocolTest, OnlyALineThatStartsWithTheTickIsAnAnswer) {
  const auto read = [](absl::string_view line) -> std::string {
    const std::optional<PipedAnswer> answer = ParseAnswer(line, TickNumber(12));
    return answer ? absl::StrCat(answer->chain, "|", answer->note) : "stray";
  };
  EXPECT_EQ(read("12 tr;w"), "tr;w|");
  EXPECT_EQ(read("12 tr; w # to @3,4 #2 "), "tr; w|to @3,4 #2");
  EXPECT_EQ(read("12 #waiting"), "|waiting");
  for (const char* line : {"12", "12 ", "12 -"}) EXPECT_EQ(read(line), "|") << line;
  for (const char* line : {"", "w", "1 w", "123 w", "12w", "12.5", "12: hp", "4294967308 w"}) {
    EXPECT_EQ(read(line), "stray") << line;
  }
}

}  // namespace
}  // namespace darkforest
