#include "clients/cpp/seat_player.h"

#include <deque>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

using ::testing::ElementsAre;

// Sends the messages it was given, notes the chains it gets, and then breaks.
class ScriptedStream : public PlayStream {
 public:
  ScriptedStream(std::initializer_list<std::string> script) : script_(script) {}

  bool Write(const v1::PlayRequest& request) override {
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

  absl::Status Finish() override { return absl::UnavailableError("broken: the line went dead"); }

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
    return absl::StrCat("s", answers_++);
  }

  std::vector<std::string> calls;

 private:
  int answers_ = 0;
};

class SeatPlayerTest : public testing::Test {
 protected:
  std::vector<std::string> Play(std::initializer_list<std::string> script) {
    ScriptedStream stream(script);
    EXPECT_THAT(player_.Play(stream), IsRefusal("broken"));
    return stream.chains;
  }

  CountingBot bot_;
  BotOptions options_;
  SeatPlayer player_{bot_, options_, v1::Assignment()};
};

TEST_F(SeatPlayerTest, ARepeatedTickGetsTheSameChainWithoutAskingTheBot) {
  EXPECT_THAT(Play({"seated {}", "view { tick: 0 }", "", "view { tick: 1 }"}),
              ElementsAre("0:s0", "1:s1"));
  EXPECT_THAT(
      Play({"seated {}", "history { views { tick: 0 } }", "view { tick: 1 }", "view { tick: 2 }"}),
      ElementsAre("1:s1", "2:s2"));
  EXPECT_THAT(bot_.calls, ElementsAre("begin", "answer 0", "answer 1", "answer 2"));
}

TEST_F(SeatPlayerTest, HistoryFillsInOnlyTheTicksThatWereMissed) {
  Play({"seated {}", "view { tick: 0 }"});
  Play({"seated {}", "history { views { tick: 0 } views { tick: 1 } }",
        "history { views { tick: 2 } }", "view { tick: 3 }"});
  EXPECT_THAT(bot_.calls, ElementsAre("begin", "answer 0", "missed 1", "missed 2", "answer 3"));
}

TEST_F(SeatPlayerTest, ADeathEndsTheMatchEvenIfTheStreamThenBreaks) {
  Play({"seated {}", "view { tick: 0 }"});
  EXPECT_FALSE(player_.done());
  Play({"seated {}", "died { cause: DEATH_CAUSE_WATER }"});
  EXPECT_TRUE(player_.done());
}

}  // namespace
}  // namespace darkforest
