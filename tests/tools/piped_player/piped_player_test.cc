#include "tools/piped_player/piped_player.h"

#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

v1::View ViewAt(uint32_t tick) {
  return TextProto<v1::View>(absl::StrCat(
      "tick: ", tick,
      " answer_within_ms: 90000 facing: DIRECTION_UP left: 'G' center: 'X' right: 'G'"));
}

class PipedPlayerTest : public testing::Test {
 protected:
  ~PipedPlayerTest() override { std::filesystem::remove(mark_); }

  // The program runs `on_view` first, and then answers with the ticks that it has seen in this
  // match, with a "!" after each that had closed.
  PipedPlayer PlayerThat(absl::string_view on_view) {
    options_.launch.command = absl::StrCat(
        "while read -r k t ms r; do case $k in match) seen=;; end) echo $k $t $ms;; view) ",
        on_view, "; seen=$seen$t; [ $ms = 0 ] && seen=$seen!; echo $t $seen;; esac; done");
    return PipedPlayer(options_);
  }

  static std::vector<std::string> Play(PipedPlayer& player, uint32_t ticks) {
    EXPECT_THAT(player.BeginMatch({}), IsOk());
    std::vector<std::string> chains(ticks);
    for (uint32_t tick = 0; tick < ticks; ++tick) chains[tick] = player.Answer(ViewAt(tick));
    return chains;
  }

  const std::string mark_ = absl::StrCat(testing::TempDir(), "crashed-", getpid());
  std::vector<std::string> news_;
  PipedPlayer::Options options_ = {
      .launch = {.grace = absl::Seconds(90),
                 .on_log = [this](absl::string_view line) { news_.emplace_back(line); }},
      .restart_pause = absl::ZeroDuration(),
      .on_failure = [this](const std::string& words) { news_.push_back(words); }};
};

TEST_F(PipedPlayerTest, ShowsHistoryAsClosedAndEndsEachMatchOnce) {
  {
    PipedPlayer player = PlayerThat(":");
    EXPECT_THAT(Play(player, 1), ElementsAre("0"));
    player.CatchUp(ViewAt(1));
    EXPECT_EQ(player.Answer(ViewAt(2)), "01!2");
    player.EndMatch(4, v1::DEATH_CAUSE_UNSPECIFIED);
    player.EndMatch(4, v1::DEATH_CAUSE_UNSPECIFIED);
    EXPECT_THAT(Play(player, 1), ElementsAre("0"));
  }
  EXPECT_THAT(news_, ElementsAre("end 4 survived"));
}

TEST_F(PipedPlayerTest, AProgramThatCrashesIsShownTheMatchSoFarAndLosesNoTick) {
  PipedPlayer player =
      PlayerThat(absl::StrCat("[ $t = 2 -a ! -e ", mark_, " ] && touch ", mark_, " && exit 9"));
  EXPECT_THAT(Play(player, 4), ElementsAre("0", "01", "0!1!2", "0!1!23"));
  EXPECT_THAT(news_, ElementsAre(testing::AllOf(HasSubstr("at tick 2"), HasSubstr("status 9"))));
}

TEST_F(PipedPlayerTest, AViewThatCrashesItTwiceIsNotShownAgain) {
  PipedPlayer player = PlayerThat("[ $t = 1 ] && exit 9");
  EXPECT_THAT(Play(player, 4), ElementsAre("0", "", "2", "23"));
  EXPECT_THAT(player.status(), IsOk());
}

TEST_F(PipedPlayerTest, GivesUpOnAProgramThatNeverAnswers) {
  options_.patience = absl::Milliseconds(10);
  PipedPlayer player = PlayerThat("continue");
  ASSERT_THAT(player.BeginMatch({}), IsOk());
  for (uint32_t tick = 0; tick < 2; ++tick) {
    v1::View view = ViewAt(tick);
    view.set_answer_within_ms(1);
    EXPECT_EQ(player.Answer(view), "");
  }
  EXPECT_THAT(player.status(), IsRefusal("bot_failed", "gave no answer for 10ms"));
  EXPECT_TRUE(options_.stop.stop_requested());
}

}  // namespace
}  // namespace darkforest
