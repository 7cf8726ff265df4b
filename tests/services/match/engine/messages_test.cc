#include "services/match/engine/messages.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/drawn_match.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

template <typename Message>
void ExpectMessage(const Message& message, const std::string& text) {
  EXPECT_EQ(message.DebugString(), TextProto<Message>(text).DebugString());
}

DrawnMatch AfterAKill() {
  DrawnMatch match({"aAVbFM"}, "player { hp: 80 }");
  match.Play({"a w", "b w"});
  match.Play({"a w;s0", "b tu"});
  return match;
}

TEST(MessagesTest, AFrameHoldsTheBoardAndTheLastTick) {
  v1::Frame frame;
  FillFrame(AfterAKill(), frame);
  ExpectMessage(frame, R"pb(
    tick: 2
    seats {
      position { row: 1 col: 3 }
      view {
        tick: 2
        hp: 80
        facing: DIRECTION_RIGHT
        bag: "A"
        left: "0"
        center: "XGPG0"
        right: "0"
        last_chain: "w;s0"
      }
      kills: 1
    }
    seats {
      position { row: 1 col: 5 }
      view { facing: DIRECTION_RIGHT last_chain: "tu" }
      death { seat: 1 tick: 1 cause: DEATH_CAUSE_ATTACK killer_seat: 0 }
    }
    items {
      position { row: 1 col: 5 }
      letter: "P"
      contents: "F"
    }
    items {
      position { row: 1 col: 6 }
      letter: "M"
    }
    shots {
      weapon: "A"
      from { row: 1 col: 3 }
      to { row: 1 col: 5 }
      hit_seats: 1
    }
    deaths { seat: 1 tick: 1 cause: DEATH_CAUSE_ATTACK killer_seat: 0 }
    collapse {
      center { row: 1 col: 3 }
      next_tick: 167
    })pb");
}

TEST(MessagesTest, AResultHasEverySeat) {
  ExpectMessage(ResultOf(AfterAKill()), R"pb(
    ticks: 2
    seats { kills: 1 }
    seats { death { seat: 1 tick: 1 cause: DEATH_CAUSE_ATTACK killer_seat: 0 } })pb");
}

TEST(MessagesTest, AViewSurvivesTheWire) {
  const DrawnMatch match = AfterAKill();
  v1::View sent;
  FillView(match.ViewOf(SeatOf('a')), sent);
  v1::View again;
  FillView(ReadView(sent).value(), again);
  EXPECT_EQ(again.DebugString(), sent.DebugString());

  sent.set_last_chain("x");
  EXPECT_THAT(ReadView(sent), IsRefusal("invalid_view", "last chain"));
  EXPECT_THAT(ReadView(v1::View()), IsRefusal("invalid_view", "three lanes"));
}

}  // namespace
}  // namespace darkforest
