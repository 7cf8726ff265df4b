#include "clients/cpp/seat_player.h"

#include <deque>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "tests/clients/cpp/shared_cases.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

using ::testing::ElementsAre;

// Sends the messages it was given, notes the chains it gets, and then breaks.
class ScriptedStream : public PlayStream {
 public:
  explicit ScriptedStream(const std::vector<std::string>& script)
      : script_(script.begin(), script.end()) {}

  bool Write(const v1::PlayRequest& request) override {
    if (request.has_join()) join = request.join();
    if (request.has_chain()) {
      chains.push_back(absl::StrCat(request.chain().tick(), ":", request.chain().text()));
    }
    return true;
  }

  bool Read(v1::PlayResponse& response) override {
    if (script_.empty()) return false;
    response = TextProto<v1::PlayResponse>(script_.front());
    script_.pop_front();
    return true;
  }

  void Cancel() override {}
  absl::Status Finish() override { return absl::UnavailableError("broken: the line went dead"); }

  v1::Join join;
  std::vector<std::string> chains;

 private:
  std::deque<std::string> script_;
};

// Answers differently each time, so that a second answer to one tick would show.
class CountingBot : public Bot {
 public:
  absl::Status BeginMatch(const v1::Seated&) override {
    calls.emplace_back("begin");
    return absl::OkStatus();
  }
  void CatchUp(const v1::View& view) override {
    calls.push_back(absl::StrCat("missed ", view.tick()));
  }
  std::string Answer(const v1::View& view) override {
    calls.push_back(absl::StrCat("answer ", view.tick()));
    return does_nothing ? "" : absl::StrCat("s", answers_++);
  }

  std::vector<std::string> calls;
  bool does_nothing = false;

 private:
  int answers_ = 0;
};

class SeatPlayerTest : public testing::Test {
 protected:
  std::vector<std::string> Play(const std::vector<std::string>& script) {
    ScriptedStream stream(script);
    EXPECT_THAT(player_.Play(v1::Assignment(), stream), IsRefusal("broken"));
    return stream.chains;
  }

  CountingBot bot_;
  BotOptions options_;
  SeatPlayer player_{bot_, options_};
};

TEST_F(SeatPlayerTest, ARepeatedTickGetsTheSameChainWithoutAskingTheBot) {
  EXPECT_THAT(Play({"seated {}", "view { tick: 0 }", "", "view { tick: 1 }"}),
              ElementsAre("0:s0", "1:s1"));
  EXPECT_THAT(
      Play({"seated {}", "history { views { tick: 0 } }", "view { tick: 1 }", "view { tick: 2 }"}),
      ElementsAre("1:s1", "2:s2"));
  EXPECT_THAT(bot_.calls, ElementsAre("begin", "answer 0", "answer 1", "answer 2"));
}

TEST_F(SeatPlayerTest, ABotThatDoesNothingStillAnswersAndKeepsItsFacing) {
  bot_.does_nothing = true;
  EXPECT_THAT(Play({"seated {}", "view { tick: 0 facing: DIRECTION_LEFT }",
                    "view { tick: 1 facing: DIRECTION_UP }"}),
              ElementsAre("0:tl", "1:tu"));
}

TEST_F(SeatPlayerTest, ADeathEndsTheMatchEvenIfTheStreamThenBreaks) {
  Play({"seated {}", "view { tick: 0 }"});
  EXPECT_FALSE(player_.done());
  Play({"seated {}", "died { cause: DEATH_CAUSE_WATER }"});
  EXPECT_TRUE(player_.done());
}

TEST(SharedCases, WhenASeatIsNew) {
  for (const SharedCase& story : SharedCase::All("seats")) {
    SCOPED_TRACE(story.Text("why"));
    CountingBot bot;
    const BotOptions options;
    SeatPlayer player(bot, options);
    for (const SharedCase& connection : story.Cases("connections")) {
      ScriptedStream stream(connection.Texts("messages"));
      bot.calls.clear();
      EXPECT_THAT(player.Play(connection.Proto<v1::Assignment>("seat"), stream),
                  IsRefusal(connection.Text("ends")));
      EXPECT_TRUE(stream.join.resend_history());
      EXPECT_EQ(stream.join.history_from_tick(), connection.Number("history_from_tick"));
      std::erase(bot.calls, "begin");
      EXPECT_EQ(absl::StrJoin(bot.calls, ", "), connection.Text("bot_is_given"));
    }
  }
}

}  // namespace
}  // namespace darkforest
