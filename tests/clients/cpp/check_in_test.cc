#include "clients/cpp/check_in.h"

#include "common/base/bytes.h"
#include "gtest/gtest.h"
#include "tests/clients/cpp/shared_cases.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

Situation SituationOf(const v1::GetPlayerResponse& status) {
  return {.player = status.player(), .now = absl::FromUnixMillis(status.now_ms())};
}

TEST(SharedCases, Rolls) {
  for (const SharedCase& roll : SharedCase::All("rolls")) {
    auto player = roll.Proto<v1::Player>("player");
    player.set_commitment(*FromHex(roll.Text("commitment")));
    const absl::Status verdict =
        VerifyCheckIn(roll.Proto<v1::CheckInRequest>("request"), roll.Proto<v1::CheckedIn>("roll"),
                      player, roll.Proto<v1::SeasonSettings>("settings"));
    EXPECT_EQ(ReasonOf(verdict), roll.Text("refusal")) << roll.Text("why");
  }
}

TEST(SharedCases, WhenToCheckIn) {
  for (const SharedCase& moment : SharedCase::All("when_to_check_in")) {
    SCOPED_TRACE(moment.Text("why"));
    Situation situation = SituationOf(moment.Proto<v1::GetPlayerResponse>("status"));
    *situation.season.mutable_settings() = moment.Proto<v1::SeasonSettings>("settings");
    EXPECT_EQ(situation.UntilCheckIn(), absl::Seconds(moment.Number("wait")));
  }
}

TEST(SharedCases, AfterAWrongNonce) {
  for (const SharedCase& story : SharedCase::All("after_wrong_nonce")) {
    const Situation before = SituationOf(story.Proto<v1::GetPlayerResponse>("before"));
    const absl::Status verdict =
        CheckMayTryAgain(before, story.Proto<v1::GetPlayerResponse>("fresh"));
    EXPECT_EQ(ReasonOf(verdict), story.Text("refusal")) << story.Text("why");
  }
}

}  // namespace
}  // namespace darkforest
