// Random matches on small, crowded boards. RC_PARAMS="seed=N max_success=M" tries other ones.

#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/base/random.h"
#include "gtest/gtest.h"
#include "services/match/engine/match.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/playback.h"
#include "services/match/replay/recording.h"
#include "tests/support/replay_file.h"
#include "tests/support/text_proto.h"

namespace darkforest {
namespace {

v1::ReplayHeader AnyHeader(Random& random) {
  v1::ReplayHeader header;
  v1::MatchSettings& settings = *header.mutable_settings() = TextProto<v1::MatchSettings>(R"pb(
    ticks: 40
    items {
      flag { count: 6 }
      usp { count: 2 }
      ak47 { count: 2 }
      armor { count: 2 }
      medkit { count: 1 }
      sophon { count: 2 }
      mine { count: 2 }
      foil { percent: 80 period: 4 }
    })pb");
  settings.set_order(random.Below(2) == 0 ? v1::ORDER_ARRIVAL : v1::ORDER_SHUFFLED);
  settings.mutable_player()->set_hp(*rc::gen::inRange(1, 60));
  settings.mutable_player()->set_sight(*rc::gen::inRange(0, 20));
  // Every other row is all ground, so that there is always room.
  const int cols = *rc::gen::inRange(11, 20);
  for (int row = 0, rows = *rc::gen::inRange(5, 9); row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      *settings.mutable_map() += row % 2 == 0 ? kGround : "GGGGGGGGGGGGTTW0"[random.Below(16)];
    }
    *settings.mutable_map() += '\n';
  }
  for (int seats = *rc::gen::inRange(1, 12); seats > 0; --seats) header.add_seats();
  header.set_seed(AsString(random.NextBytes32()));
  return header;
}

Chain AnyChain(const Match& match, SeatNumber seat, Random& random) {
  const Direction way = kDirections[random.Below(4)];
  const char ahead = match.board().at(match.fighter(seat).position.Towards(way));
  Chain chain = Chain().Turn(way);
  if ((ahead != kWater && ahead != kVoid) || random.Below(20) == 0) chain.Walk();
  chain.Turn(kDirections[random.Below(4)]);
  return random.Below(3) == 0 ? chain.Punch() : chain.Fire(random.Below(3));
}

TickInput AnyTick(const Match& match, Random& random) {
  TickInput tick;
  for (const SeatNumber seat : match.all_seats()) {
    if (!match.alive(seat)) continue;
    if (random.Below(100) == 0) tick.removed.push_back(seat);
    if (random.Below(10) == 0) tick.refusals.push_back({seat, random.NextWord(), 1, 0});
    if (random.Below(10) != 0) tick.moves.push_back({seat, AnyChain(match, seat, random)});
  }
  random.Shuffle(tick.moves);
  return tick;
}

// Plays a random match, and shows it to `look` before each tick and at the end.
std::string PlayAnyMatch(const std::function<void(const Recording&)>& look) {
  Random random(SeedFromNumber(*rc::gen::arbitrary<uint64_t>()));
  Recording recording = Recording::Start(AnyHeader(random)).value();
  for (look(recording); !recording.match().over(); look(recording)) {
    recording.Play(AnyTick(recording.match(), random));
  }
  return ReplayFileOf(recording);
}

// A lane worked out a cell at a time from the lists of players and items, as the rules put it.
std::string NaiveLane(const Match& match, const Map& map, SeatNumber viewer, Position cell) {
  const Fighter& fighter = match.fighter(viewer);
  const bool sophon = fighter.bag.find(kSophon) != std::string::npos;
  const int sight = sophon ? match.rules().sophon_sight : match.rules().sight;
  const auto items = match.items();
  std::string lane;
  for (; std::ssize(lane) <= sight; cell = cell.Towards(fighter.facing)) {
    if (cell.row < 0 || cell.row >= map.rows() || cell.col < 0 || cell.col >= map.cols()) break;
    char letter = map.at(cell.row, cell.col);
    if (const auto& collapse = match.collapse(); collapse && collapse->radius > 0) {
      const int distance = std::max(std::abs(cell.row - collapse->center.row),
                                    std::abs(cell.col - collapse->center.col));
      if (distance <= collapse->radius) letter = kVoid;
    }
    if (items.contains(cell)) letter = items.at(cell).letter;
    if (letter == kMine && !sophon) letter = kGround;
    for (const SeatNumber seat : match.all_seats()) {
      if (match.alive(seat) && match.fighter(seat).position == cell) {
        letter = seat == viewer ? kSelf : kPlayer;
      }
    }
    lane += letter;
    if (!sophon && (letter == kTree || letter == kVoid)) break;
  }
  return lane;
}

class PropertyTest : public testing::Test {
 protected:
  static void SetUpTestSuite() { setenv("RC_PARAMS", "seed=1", /*overwrite=*/0); }
};

TEST_F(PropertyTest, FlagsAreNeverDuplicatedAndVanishOnlyWithTheirCellOrCarrier) {
  EXPECT_TRUE(rc::check([] {
    int64_t before = 6;
    PlayAnyMatch([&](const Recording& recording) {
      const Match& match = recording.match();
      int64_t flags = 0;
      for (const auto& [cell, item] : match.items()) {
        flags += (item.letter == kFlag) + std::ranges::count(item.contents, kFlag);
      }
      for (const SeatNumber seat : match.all_seats()) {
        RC_ASSERT(match.score(seat) == std::ranges::count(match.fighter(seat).bag, kFlag));
        flags += match.score(seat);
      }
      const bool may_vanish =
          match.collapse() || std::ranges::any_of(match.events().deaths, [](const Death& death) {
            return death.cause == v1::DEATH_CAUSE_WATER || death.cause == v1::DEATH_CAUSE_VOID;
          });
      RC_ASSERT(flags <= before);
      if (!may_vanish) RC_ASSERT(flags == before);
      before = flags;
    });
  }));
}

TEST_F(PropertyTest, ACellHoldsOnePlayerOrOneItem) {
  EXPECT_TRUE(rc::check([] {
    PlayAnyMatch([](const Recording& recording) {
      const Match& match = recording.match();
      std::set<Position> taken;
      for (const auto& [cell, item] : match.items()) taken.insert(cell);
      for (const SeatNumber seat : match.all_seats()) {
        if (match.alive(seat)) taken.insert(match.fighter(seat).position);
      }
      RC_ASSERT(taken.size() == match.items().size() + match.living());
    });
  }));
}

TEST_F(PropertyTest, AMatchResumedFromAnyFrameGoesOnAsTheOriginalDoes) {
  EXPECT_TRUE(rc::check([] {
    std::optional<Match> resumed;
    PlayAnyMatch([&](const Recording& recording) {
      const Match& match = recording.match();
      const v1::ReplayHeader& header = recording.replay().header;
      v1::Frame frame;
      FillFrame(match, frame);
      if (resumed) {
        std::vector<Move> moves;
        for (const SeatNumber seat : match.events().order) {
          moves.push_back({seat, match.fighter(seat).last_chain});
        }
        const v1::StoredTick stored = recording.StoredTick();
        const auto& removed = stored.removed_seats();
        resumed->Step(std::vector<SeatNumber>(removed.begin(), removed.end()), moves);
        v1::Frame again;
        FillFrame(*resumed, again);
        RC_ASSERT(again.SerializeAsString() == frame.SerializeAsString());
      }
      resumed.emplace(Match::Resume(MatchSetup::Compile(header.settings(), match.seats()).value(),
                                    frame, *FromBytes(header.seed()), match.order_draws())
                          .value());
    });
  }));
}

TEST_F(PropertyTest, AViewShowsExactlyWhatTheRulesAllow) {
  EXPECT_TRUE(rc::check([] {
    PlayAnyMatch([](const Recording& recording) {
      const Match& match = recording.match();
      const Map map = Map::Parse(recording.replay().header.settings().map()).value();
      for (const SeatNumber seat : match.all_seats()) {
        if (!match.alive(seat)) continue;
        const View view = match.ViewOf(seat);
        const Position here = match.fighter(seat).position;
        RC_ASSERT(std::string(view.left) ==
                  NaiveLane(match, map, seat, here.Towards(LeftOf(view.facing))));
        RC_ASSERT(std::string(view.center) == NaiveLane(match, map, seat, here));
        RC_ASSERT(std::string(view.right) ==
                  NaiveLane(match, map, seat, here.Towards(RightOf(view.facing))));
      }
    });
  }));
}

TEST_F(PropertyTest, AReplayReproducesEveryFrameOfItsMatch) {
  EXPECT_TRUE(rc::check([] {
    std::vector<std::string> frames;
    v1::Frame frame;
    const Replay replay = DecodeReplay(PlayAnyMatch([&](const Recording& recording) {
                            recording.FillFrame(frame);
                            frames.push_back(frame.SerializeAsString());
                          })).value();
    Playback playback = Playback::Start(replay).value();
    for (size_t tick = 0; tick < frames.size(); ++tick) {
      if (tick > 0) RC_ASSERT(playback.Advance().ok());
      playback.FillFrame(frame);
      RC_ASSERT(frame.SerializeAsString() == frames[tick]);
    }
    RC_ASSERT(playback.AtEnd() && playback.Finish().ok());
  }));
}

}  // namespace
}  // namespace darkforest
