#include "common/game/settings.h"

#include "common/base/hash.h"
#include "common/game/setting_ranges.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

absl::StatusOr<v1::SeasonSettings> ForeverWith(const std::string& more) {
  return CompleteSettings(
      TextProto<v1::SeasonSettings>("name: 'Cup' start: 1000 mode: MODE_FOREVER " + more));
}

TEST(Settings, WhatIsLeftOutKeepsItsDefault) {
  const auto settings = ForeverWith(
      "check_in { grace_seconds: 0 } matches { fill_with: 'gunner' items { awp { count: 3 } } }");
  ASSERT_THAT(settings, IsOk());
  EXPECT_EQ(settings->check_in().grace_seconds(), 0);
  EXPECT_EQ(settings->check_in().interval_seconds(), 86400);
  EXPECT_EQ(settings->matches().items().awp().count(), 3);
  EXPECT_EQ(settings->matches().items().awp().damage(), 80);
  EXPECT_THAT(settings->matches().fill_with(), testing::ElementsAre("gunner"));
}

TEST(Settings, ANewSeasonShufflesUnlessItAsksForArrivalOrder) {
  EXPECT_EQ(ForeverWith("")->matches().order(), v1::ORDER_SHUFFLED);
  const v1::SeasonSettings arrival = ForeverWith("matches { order: ORDER_ARRIVAL }").value();
  const auto update = TextProto<v1::SeasonSettings>("matches { ticks: 5 }");
  EXPECT_EQ(CompleteSettings(update, arrival)->matches().order(), v1::ORDER_ARRIVAL);
}

TEST(Settings, ARangeOrPrecisionOfZeroIsRefused) {
  EXPECT_THAT(ForeverWith("check_in { outcome_range: 0 }"),
              IsRefusal("invalid_setting", "check_in.outcome_range must be from 1"));
  EXPECT_THAT(ForeverWith("check_in { precision: 0 }"),
              IsRefusal("invalid_setting", "check_in.precision"));
}

TEST(Settings, ARefusalSpellsTheKeyAndUnitAsASeasonFileDoes) {
  EXPECT_THAT(ForeverWith("matches { tick_ms: 1 }"),
              IsRefusal("invalid_setting", "matches.tick must be from 10ms to 10m, not 1ms"));
}

TEST(Settings, ThoseAtOddsAreRefused) {
  for (const char* more :
       {"end: 2000", "check_in { precision: 10 }", "matches { fill_to: 31 }",
        "registration: REGISTRATION_CTFD", "registration: REGISTRATION_UNSPECIFIED",
        "matches { fill_with: 'nobody' }", "submissions { tick_cpu_ms: 5 }",
        "bots: BOTS_EITHER matches { order: ORDER_ARRIVAL }",
        "bots: BOTS_SUBMITTED matches { enabled: false }"}) {
    EXPECT_THAT(ForeverWith(more), IsRefusal("invalid_setting")) << more;
  }
  EXPECT_THAT(CompleteSettings({}), IsRefusal("invalid_setting", "name is required"));
}

// Each default, and the refusal of a number too large for its field, which spells its range.
std::string DefaultsAndRanges(v1::SeasonSettings& settings, google::protobuf::Message& part,
                              uint32_t version) {
  using google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& values = *part.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  values.ListFields(part, &fields);
  std::string text = part.SerializeAsString();
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() != nullptr) {
      text += DefaultsAndRanges(settings, *values.MutableMessage(&part, field), version);
      continue;
    }
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT64) values.SetInt64(&part, field, -1);
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32) values.SetUInt32(&part, field, -1);
    absl::StrAppend(&text, CheckRanges(settings, version).message());
    values.ClearField(&part, field);
  }
  return text;
}

// Stored seasons, exports and replays depend on these. Add a version rather than change a digest.
TEST(Settings, EachVersionOfTheRulesKeepsItsDefaultsAndRanges) {
  const std::array<std::string, kRulesVersion> digests = {"f162052e775ebf49", "a57545e2379c18b6"};
  for (uint32_t version = 1; version <= kRulesVersion; ++version) {
    v1::SeasonSettings settings = DefaultSettings(version);
    const Bytes32 digest = Sha256({DefaultsAndRanges(settings, settings, version)});
    EXPECT_EQ(ToHex(AsView(digest).substr(0, 8)), digests[version - 1]) << version;
  }
}

TEST(Settings, TooLittleGroundNamesTheShortfall) {
  EXPECT_THAT(ForeverWith("matches { map: 'GGGGG\\nGGGGG' }"),
              IsRefusal("invalid_map", "70 too few for 50 items and 30 players"));
}

}  // namespace
}  // namespace darkforest
