// Replays what the Adrift contracts did on an EVM.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/system/files.h"
#include "gmock/gmock.h"
#include "google/protobuf/struct.pb.h"
#include "gtest/gtest.h"
#include "services/registry/rules/decisions.h"
#include "tests/support/test_season.h"

namespace darkforest::registry {
namespace {

// A JSON object. A field that is absent reads as zero or empty.
class Object {
 public:
  explicit Object(google::protobuf::Struct fields) : fields_(std::move(fields)) {}

  static Object Read(const std::filesystem::path& path) {
    google::protobuf::Struct fields;
    DF_CHECK(FromJson(ReadFile(path).value(), fields).ok());
    return Object(std::move(fields));
  }

  int64_t Int(const std::string& key) const { return At(key).number_value(); }
  const std::string& Text(const std::string& key) const { return At(key).string_value(); }
  Object Child(const std::string& key) const { return Object(At(key).struct_value()); }
  Address address() const { return ParseAddress(Text("address")).value(); }
  Bytes32 random() const { return FromBytes(FromHex(Text("random")).value()).value(); }

  std::vector<Object> List(const std::string& key) const {
    std::vector<Object> list;
    for (const auto& value : At(key).list_value().values()) list.emplace_back(value.struct_value());
    return list;
  }

 private:
  const google::protobuf::Value& At(const std::string& key) const {
    const auto found = fields_.fields().find(key);
    return found == fields_.fields().end() ? google::protobuf::Value::default_instance()
                                           : found->second;
  }

  google::protobuf::Struct fields_;
};

std::filesystem::path VectorFolder() {
  const char* folder = std::getenv("DARKFOREST_VECTORS");
  return folder != nullptr ? folder : "tests/vectors";
}

TEST(RollVectors, GiveTheContractsOutcomes) {
  const std::vector<Object> rolls = Object::Read(VectorFolder() / "rolls.json").List("rolls");
  ASSERT_FALSE(rolls.empty());
  for (const Object& roll : rolls) {
    v1::CheckInSettings settings;
    settings.set_outcome_range(roll.Int("outcome_range"));
    settings.set_disqualification_chance(roll.Int("disqualification_chance"));
    settings.set_precision(roll.Int("precision"));
    EXPECT_EQ(Roll(roll.random(), roll.Int("nonce"), roll.address(), settings), roll.Int("outcome"))
        << roll.Text("random");
  }
}

std::string SettingsOf(const Object& vector) {
  return absl::StrCat(
      "mode: MODE_", absl::AsciiStrToUpper(vector.Text("mode")), " start: ", vector.Int("start"),
      " treasury: ", vector.Int("treasury"),
      " check_in { interval_seconds: 86400 outcome_unit_seconds: 3600 grace_seconds: ",
      vector.Int("grace"), " early_cap_seconds: ", vector.Int("early_cap"),
      " outcome_range: ", vector.Int("outcome_range"),
      " disqualification_chance: ", vector.Int("disqualification_chance"),
      " precision: ", vector.Int("precision"), " }");
}

// A vector gives addresses and rolls' inputs directly, so steps enter below the commands, which
// would draw them.
void PlayStep(TestSeason& game, const Object& step) {
  const Season& season = game.season();
  SeasonTransaction& txn = game.At(step.Int("at"));
  const Instant now = txn.Begin();
  const PlayerNumber player = season.roster().WithAddress(step.address());
  const Decision decision =
      step.Text("op") == "register"
          ? DecideRegistration(season, now, {step.Text("address"), step.address()})
          : DecideRoll(season, now, {player, player == kNobody ? 0 : season.roster()[player].nonce},
                       step.random());
  if (const absl::Status status = txn.Conclude(decision, now); !status.ok()) {
    EXPECT_EQ(ReasonOf(status), step.Text("result"));
    return;
  }
  const v1::CheckedIn& check_in = decision->checked_in();
  const bool stays = check_in.out_cause() == v1::OUT_CAUSE_UNSPECIFIED;
  EXPECT_EQ(stays ? "ok" : "disqualified", step.Text("result"));
  EXPECT_EQ(decision->registered().reward(), step.Int("reward"));
  EXPECT_EQ(decision->has_registered() ? decision->registered().deadline() : check_in.deadline(),
            step.Int("deadline"));
  EXPECT_EQ(check_in.outcome(), step.Int("outcome"));
  EXPECT_EQ(check_in.shift_seconds(), step.Int("shift"));
  EXPECT_EQ(stays ? check_in.early_streak() : 0, step.Int("early_streak"));
}

void ExpectFinalState(const Season& season, const Object& vector) {
  const Object final = vector.Child("final");
  const v1::Season shown = DescribeSeason(season, absl::FromUnixSeconds(final.Int("at")));
  EXPECT_EQ(shown.ended_at(), final.Int("ended_at"));
  EXPECT_EQ(shown.winner(), final.Text("winner"));
  const std::vector<Object> players = vector.List("players");
  ASSERT_EQ(shown.players(), players.size());
  for (const Object& expected : players) {
    const Player& player = season.roster()[FindPlayer(season, expected.Text("address")).value()];
    EXPECT_EQ(player.nonce, expected.Int("nonce"));
    EXPECT_EQ(player.out_at.value(), expected.Int("disqualified_at"));
    EXPECT_EQ(player.active() ? "OUT_CAUSE_" : v1::OutCause_Name(player.out_cause),
              "OUT_CAUSE_" + absl::AsciiStrToUpper(expected.Text("cause")));
  }
}

enum class Heartbeats { kAtTheEnd, kBeforeEveryStep, kAtRandom };

void PlaySeason(const Object& vector, Heartbeats heartbeats) {
  TestSeason game(SettingsOf(vector));
  Random random(SeedFromNumber(vector.Int("start")));
  int64_t clock = 1;
  const auto beat_until = [&](int64_t until) {
    while (heartbeats == Heartbeats::kAtRandom && random.Below(3) > 0) {
      clock += random.Below(until - clock + 1);
      game.At(clock).Settle();
    }
    clock = until;
  };
  for (const Object& step : vector.List("steps")) {
    SCOPED_TRACE(absl::StrCat(step.Text("op"), " at ", step.Int("at")));
    beat_until(step.Int("at"));
    if (heartbeats == Heartbeats::kBeforeEveryStep) game.At(clock).Settle();
    PlayStep(game, step);
    if (testing::Test::HasFailure()) return;
  }
  beat_until(vector.Child("final").Int("at"));
  game.At(clock).Settle();
  ExpectFinalState(game.season(), vector);
}

class SeasonVectors : public testing::TestWithParam<Heartbeats> {};

TEST_P(SeasonVectors, GiveTheContractsResults) {
  int seasons = 0;
  for (const auto& file : std::filesystem::directory_iterator(VectorFolder() / "season")) {
    SCOPED_TRACE(file.path().string());
    PlaySeason(Object::Read(file.path()), GetParam());
    ++seasons;
  }
  EXPECT_GT(seasons, 0);
}

INSTANTIATE_TEST_SUITE_P(WheneverTheHeartbeatRuns, SeasonVectors,
                         testing::Values(Heartbeats::kAtTheEnd, Heartbeats::kBeforeEveryStep,
                                         Heartbeats::kAtRandom));

}  // namespace
}  // namespace darkforest::registry
