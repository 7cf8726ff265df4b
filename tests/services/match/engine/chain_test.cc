#include "services/match/engine/chain.h"

#include <string>

#include "darkforest/v1/match_service.pb.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

absl::StatusOr<Chain> ParseChain(absl::string_view text) { return Chain::Parse(text, 8); }
std::string Canonical(absl::string_view text) { return ParseChain(text).value().ToText(); }
absl::StatusOr<Chain> ChainOf(const std::string& message) {
  return Chain::FromProto(TextProto<v1::Chain>(message), 8);
}
auto IsInvalidChain(const std::string& words) { return IsRefusal("invalid_chain", words); }

TEST(ChainTest, ReadsEveryStep) {
  EXPECT_EQ(*ParseChain("tl;s12;tu;w"),
            Chain().Turn(Direction::kLeft).Fire(12).Turn(Direction::kUp).Walk());
  EXPECT_EQ(*ParseChain("tr;td;s-1"),
            Chain().Turn(Direction::kRight).Turn(Direction::kDown).Punch());
}

TEST(ChainTest, CaseSpacesAndATrailingSemicolonDoNotMatter) {
  EXPECT_EQ(Canonical(" TL ; S0;\tTu;W ; "), "tl;s0;tu;w");
  EXPECT_EQ(Canonical("S-1;\r\n"), "s-1");
}

TEST(ChainTest, ASlotIsAnyRunOfDigits) {
  EXPECT_EQ(Canonical("s007"), "s7");
  EXPECT_EQ(Canonical("s4294967296"), "s4294967295");
  EXPECT_EQ(Canonical("s" + std::string(100, '9')), "s4294967295");
}

TEST(ChainTest, RefusesAnUnknownStepRatherThanSkippingIt) {
  for (const char* step : {"s", "s-2", "s+1", "s-01", "s 1", "s1x", "s١", "t", "tx", "tuu", "t u",
                           "ww", "x", "w,tl"}) {
    EXPECT_THAT(ParseChain(std::string("tu;") + step),
                IsInvalidChain(std::string("step 2, \"") + step + "\", is unknown"));
  }
}

TEST(ChainTest, RefusesAnEmptyStep) {
  for (const char* text : {"", " ", ";", ";w"}) {
    EXPECT_THAT(ParseChain(text), IsInvalidChain("step 1 is empty")) << text;
  }
  for (const char* text : {"w;;", "w;;tu", "w; ;tu"}) {
    EXPECT_THAT(ParseChain(text), IsInvalidChain("step 2 is empty")) << text;
  }
}

TEST(ChainTest, RefusesASecondWalkOrAttack) {
  EXPECT_THAT(ParseChain("w;tl;w"), IsInvalidChain("step 3 is a second walk"));
  EXPECT_THAT(ParseChain("s-1;s0"), IsInvalidChain("step 2 is a second attack"));
}

TEST(ChainTest, RefusesMoreStepsThanTheSettingAllows) {
  EXPECT_THAT(ParseChain("tu;tu;tu;tu;tu;tu;tu;tu;"), IsOk());
  EXPECT_THAT(ParseChain("tu;tu;tu;tu;tu;tu;tu;tu;tu"), IsInvalidChain("at most 8 steps"));
  EXPECT_THAT(Chain::Parse("tu;w", 1), IsInvalidChain("at most 1 step"));
  EXPECT_THAT(ParseChain("w" + std::string(2000, ' ')), IsInvalidChain("1024 bytes"));
}

TEST(ChainTest, QuotesNothingThatCouldHarmATerminal) {
  EXPECT_THAT(ParseChain("\x1b[2J\xff"), IsInvalidChain("\"\uFFFD[2J\uFFFD\""));
}

TEST(ChainTest, ReadsAMessageOfTextOrOfSteps) {
  EXPECT_EQ(ChainOf("text: 'W'")->ToText(), "w");
  EXPECT_EQ(ChainOf("steps {turn: DIRECTION_LEFT} steps {fire: 0} steps {walk: true}")->ToText(),
            "tl;s0;w");
  EXPECT_EQ(ChainOf("steps {punch: true}")->ToText(), "s-1");
}

TEST(ChainTest, HoldsStepsToTheSameRules) {
  EXPECT_THAT(ChainOf(""), IsInvalidChain("is empty"));
  EXPECT_THAT(ChainOf("text: 'w' steps {walk: true}"), IsInvalidChain("not both"));
  EXPECT_THAT(ChainOf("steps {punch: true} steps {fire: 1}"), IsInvalidChain("second attack"));
  for (const char* step :
       {"steps {}", "steps {walk: false}", "steps {turn: 0}", "steps {turn: 9}"}) {
    EXPECT_THAT(ChainOf(step), IsInvalidChain("step 1 is empty")) << step;
  }
}

}  // namespace
}  // namespace darkforest
