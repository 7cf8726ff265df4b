#include "tools/pipes/piped_bot.h"

#include <csignal>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

using testing::ElementsAre;

class PipedBotTest : public testing::Test {
 protected:
  PipedBot Start(const std::string& command, absl::Duration grace = absl::Seconds(90)) {
    const auto keep = [this](absl::string_view line) { log_.emplace_back(line); };
    return PipedBot::Start({.command = command, .grace = grace, .on_log = keep}).value();
  }

  static absl::StatusOr<PipedAnswer> Ask(PipedBot& bot) {
    bot.Show({}, 0);
    return bot.Await(absl::Now() + absl::Seconds(90));
  }

  std::vector<std::string> log_;
};

TEST_F(PipedBotTest, StrayLinesGoToTheLogAndAnAnswerMayComeInPieces) {
  PipedBot bot = Start(R"(read v; echo oh >&2; echo 5 w; printf '0 t'; printf 'r\r\n'; read v)");
  EXPECT_EQ(Ask(bot).value().chain, "tr");
  EXPECT_THAT(log_, ElementsAre("oh", "5 w"));
}

TEST_F(PipedBotTest, NeitherSideBlocksOnAFullPipe) {
  PipedBot bot = Start("yes | head -n 100000; yes | head -n 100000 >&2; grep -q view; echo 0 w");
  bot.process().Write(std::string(300'000, '\n'));
  EXPECT_EQ(Ask(bot).value().chain, "w");
  EXPECT_EQ(log_.size(), 200'000);
  EXPECT_LE(bot.process().LastOutput().size(), 4096);
}

TEST_F(PipedBotTest, TheMiddleOfALongLineIsNoAnswer) {
  PipedBot bot = Start(absl::StrCat("head -c ", LineReader::kLongestLine,
                                    " /dev/zero; echo 0 tl; echo 0 tr; read v"));
  EXPECT_EQ(Ask(bot).value().chain, "tr");
}

TEST_F(PipedBotTest, ABotThatOnlyPrintsStillRunsOutOfTime) {
  PipedBot bot = Start("yes", absl::ZeroDuration());
  EXPECT_TRUE(absl::IsDeadlineExceeded(bot.Await(absl::Now() + absl::Milliseconds(20)).status()));
}

TEST_F(PipedBotTest, ACrashIsToldEvenIfAChildHoldsThePipes) {
  PipedBot bot = Start("sleep 600 & printf half; kill -KILL $$");
  EXPECT_THAT(Ask(bot), IsRefusal("bot_failed", "status 137 (Killed)"));
  EXPECT_EQ(bot.process().LastOutput(), "half");
  // This would raise SIGPIPE, and end the test, if the pipe had no reader.
  bot.Show({}, 0);
}

TEST_F(PipedBotTest, GetsTheEndOfItsInputEvenIfAnotherWasStartedLater) {
  PipedBot bot = Start("cat > /dev/null; echo saved");
  PipedBot later = Start("echo 0; cat");
  ASSERT_THAT(Ask(later), IsOk());
  EXPECT_EQ(bot.process().End(), 0);
  EXPECT_THAT(log_, ElementsAre("saved"));
}

TEST_F(PipedBotTest, GetsSigtermNextAndOnlyThenSigkill) {
  // On a busy machine a short grace can pass before the shell has run at all.
  for (absl::Duration grace = absl::Milliseconds(200); log_.size() < 2; grace *= 3) {
    ASSERT_LT(grace, absl::Seconds(30));
    log_.clear();
    PipedBot bot = Start(
        "trap 'echo term' TERM; echo 0; while read v; do :; done; echo eof; "
        "while :; do sleep 600 & wait; done",
        grace);
    ASSERT_THAT(Ask(bot), IsOk());
    EXPECT_EQ(bot.process().End(), 128 + SIGKILL);
  }
  EXPECT_THAT(log_, ElementsAre("eof", "term"));
}

TEST_F(PipedBotTest, IsGivenNoToken) {
  setenv("DARKFOREST_TOKEN", "secret", 1);
  PipedBot bot = Start("echo 0 pipe=$DARKFOREST_PIPE token=$DARKFOREST_TOKEN");
  unsetenv("DARKFOREST_TOKEN");
  EXPECT_EQ(Ask(bot).value().chain, "pipe=1 token=");
}

}  // namespace
}  // namespace darkforest
