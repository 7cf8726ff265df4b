#include "common/wording/wording.h"

#include "gmock/gmock.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

std::string Described(const std::string& event) {
  return DescribeEvent(TextProto<v1::Event>(event));
}

TEST(WordingTest, EveryKindOfEventHasWords) {
  const google::protobuf::OneofDescriptor& kinds =
      *v1::Event::descriptor()->FindOneofByName("kind");
  for (int i = 0; i < kinds.field_count(); ++i) {
    v1::Event event;
    v1::Event::GetReflection()->MutableMessage(&event, kinds.field(i));
    EXPECT_NE(DescribeEvent(event), DescribeEvent(v1::Event())) << kinds.field(i)->name();
  }
}

TEST(WordingTest, UsersTextCannotControlATerminal) {
  EXPECT_EQ(Described(R"(banned { name: "eve" reason: "\033[2J\n" })"),
            "eve was banned: \uFFFD[2J\uFFFD");
}

TEST(WordingTest, ChangedSettingsAreNamedAsInASeasonFile) {
  EXPECT_EQ(Described("settings_changed { changes { reward: 0 matches { tick_ms: 50 } } }"),
            "settings changed: reward, matches.tick");
}

TEST(WordingTest, GoingOutIsASentence) {
  EXPECT_EQ(Described(R"(disqualified { name: "a" cause: OUT_CAUSE_BANNED })"),
            "a was banned, and is out");
}

TEST(WordingTest, ASilentSequencerIsNamed) {
  EXPECT_EQ(Described(R"(check_in_dropped { name: "a" reason: "no_random" })"),
            "a's check-in ended without a roll: the sequencer was silent");
}

TEST(WordingTest, AwardsComeBestFirst) {
  EXPECT_EQ(Described(R"(match_scored { match: 3 awards { player: 1 name: "a" points: 1 }
                                                 awards { player: 2 name: "b" points: 4 } })"),
            "match 3 finished: b +4, a +1");
}

TEST(WordingTest, SpansKeepTheirTwoLargestUnits) {
  EXPECT_EQ(RoughSpan(59), "59s");
  EXPECT_EQ(RoughSpan(3725), "1h2m");
  EXPECT_EQ(RoughSpan(3 * 86400 + 4 * 3600 + 59), "3d4h");
  EXPECT_EQ(DescribeTime(0, 90), "1970-01-01T00:00:00Z (1m30s ago)");
}

}  // namespace
}  // namespace darkforest
