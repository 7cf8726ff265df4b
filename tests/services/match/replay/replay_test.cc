#include "services/match/replay/replay.h"

#include <zstd.h>

#include <memory>
#include <string>
#include <vector>

#include "common/base/hash.h"
#include "common/system/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/match/bots/house_bot.h"
#include "services/match/replay/playback.h"
#include "tests/support/recorded_match.h"
#include "tests/support/replay_file.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

constexpr size_t kPreambleBytes = 48;

// Two ticks, in which a takes the flag.
std::string SmallFile() {
  Recording recording = Recording::Start(HeaderOfRow("aFb", "ticks: 2")).value();
  recording.Play(TickOf({"a w", "b tu"}));
  recording.Play(TickOf({"b tu"}));
  return ReplayFileOf(recording);
}

// A file's sections, for a forger to change and pack again with a good checksum.
struct Forgery {
  explicit Forgery(const Replay& replay = DecodeReplay(SmallFile()).value())
      : header(replay.header), columns(replay.ticks.columns()) {}

  absl::Status Verify() const {
    std::vector<std::string> sections = {header.SerializeAsString()};
    sections.insert(sections.end(), columns.begin(), columns.end());
    std::string body;
    for (const std::string& section : sections) {
      std::string packed(ZSTD_compressBound(section.size()), '\0');
      packed.resize(ZSTD_compress(packed.data(), packed.size(), section.data(), section.size(), 1));
      body += packed;
    }
    const uint32_t numbers[] = {1, static_cast<uint32_t>(body.size())};
    const std::string file = "DFREPLAY" + std::string(reinterpret_cast<const char*>(numbers), 8) +
                             AsString(Sha256({body})) + body;
    DF_ASSIGN_OR_RETURN(const Replay replay, DecodeReplay(file));
    return VerifyReplay(replay);
  }

  v1::ReplayHeader header;
  TickLog::Columns columns;
};

TEST(ReplayTest, HasTheDocumentedColumnsAndCompleteSettings) {
  const Forgery unchanged;
  EXPECT_THAT(unchanged.columns,
              testing::ElementsAre("w\ntu\n", std::string("\0\0\2\0\0\1", 6),
                                   std::string("\0\1\1", 3), std::string("\0\1\1", 3)));
  EXPECT_EQ(unchanged.header.settings().player().hp(), 100);
  EXPECT_EQ(unchanged.header.result().seats(0).score(), 1);
  EXPECT_THAT(unchanged.Verify(), IsOk());
}

TEST(ReplayTest, RefusesOtherFiles) {
  EXPECT_THAT(DecodeReplay(""), IsRefusal("not_a_replay"));
  EXPECT_THAT(DecodeReplay("{\"terrain\":[]}"), IsRefusal("not_a_replay"));
}

TEST(ReplayTest, RefusesAFileCutAnywhere) {
  const std::string file = SmallFile();
  for (size_t size = 1; size < file.size(); ++size) {
    EXPECT_THAT(DecodeReplay(file.substr(0, size)), IsRefusal("replay_cut")) << size;
  }
}

TEST(ReplayTest, RefusesAFileAlteredAnywhere) {
  const std::string file = SmallFile();
  for (size_t i = 0; i < file.size(); ++i) {
    std::string altered = file;
    altered[i] ^= 1;
    EXPECT_FALSE(DecodeReplay(altered).ok()) << i;
    if (i >= kPreambleBytes) {
      EXPECT_THAT(DecodeReplay(altered), IsRefusal("replay_altered")) << i;
    }
  }
  EXPECT_THAT(DecodeReplay(file + "\n"), IsRefusal("replay_altered"));
}

TEST(ReplayTest, RefusesANewerFormat) {
  std::string file = SmallFile();
  file[8] = 3;
  EXPECT_THAT(DecodeReplay(file), IsRefusal("replay_too_new", "format 3"));
}

TEST(ReplayTest, RefusesASectionThatUnpacksToMoreThanItsMatchNeeds) {
  Forgery forgery;
  forgery.columns[TickLog::kSeats].resize(1 << 20);
  EXPECT_THAT(forgery.Verify(), IsRefusal("replay_too_large"));
  forgery.header.mutable_seats(0)->mutable_name()->resize(2 << 20, 'a');
  EXPECT_THAT(forgery.Verify(), IsRefusal("replay_too_large"));
}

TEST(ReplayTest, RefusesSettingsOutOfRange) {
  Forgery forgery;
  forgery.header.mutable_settings()->set_ticks(4'000'000'000);
  EXPECT_THAT(forgery.Verify(), IsRefusal("invalid_replay", "matches.ticks"));
}

TEST(ReplayTest, CatchesAForgedScore) {
  Forgery forgery;
  forgery.header.mutable_result()->mutable_seats(1)->set_score(5);
  EXPECT_THAT(forgery.Verify(), IsRefusal("wrong_result", "seat 1 is recorded with score 5"));
}

TEST(ReplayTest, CatchesAForgedSeedOrChain) {
  Forgery seed;
  seed.header.set_seed(HeaderOfRow("abF", "").seed());
  EXPECT_THAT(seed.Verify(), IsRefusal("wrong_result"));
  Forgery chain;
  chain.columns[TickLog::kChains] = "tr\ntu\n";
  EXPECT_THAT(chain.Verify(), IsRefusal("wrong_result"));
}

TEST(ReplayTest, RefusesColumnsThatHoldNoMatch) {
  const auto verify_with = [](TickLog::Column column, const std::string& bytes) {
    Forgery forgery;
    forgery.columns[column] = bytes;
    return forgery.Verify();
  };
  const auto invalid = [](const char* words) { return IsRefusal("invalid_replay", words); };
  EXPECT_THAT(verify_with(TickLog::kChains, "w\njump\n"), invalid("\"jump\""));
  EXPECT_THAT(verify_with(TickLog::kChains, "w\ntu"), invalid("no end"));
  EXPECT_THAT(verify_with(TickLog::kChains, "w\nw\nw\nw\nw\n"), invalid("more chains than moves"));
  EXPECT_THAT(verify_with(TickLog::kChainNumbers, "\1\1\7"), invalid("tick 1 is missing"));
  EXPECT_THAT(verify_with(TickLog::kSeats, "\1\1\1"), invalid("twice"));
  EXPECT_THAT(verify_with(TickLog::kSeats, "\1\7\1"), invalid("does not exist"));
  EXPECT_THAT(verify_with(TickLog::kTicks, "\xff\xff\xff\x7f"), invalid("tick 0 is missing"));
  EXPECT_THAT(verify_with(TickLog::kTicks, ""), invalid("tick 0 is missing"));
}

TEST(ReplayTest, ThirtyPlayersAliveForAThousandTicksTakeUnder49KB) {
  v1::ReplayHeader header =
      TextProto<v1::ReplayHeader>("settings { items { mine { count: 0 } foil { percent: 0 } } }");
  header.set_seed(AsString(SeedFromNumber(1)));
  for (int seat = 0; seat < 30; ++seat)
    header.add_seats()->set_name("player " + std::to_string(seat));
  Recording recording = Recording::Start(header).value();
  const std::unique_ptr<HouseBot> bot =
      MakeHouseBot("wanderer", recording.match().rules(), {}, {}).value();
  Random arrivals(SeedFromNumber(2));
  while (!recording.match().over()) {
    TickInput tick;
    for (const SeatNumber seat : FirstSeats(30)) {
      tick.moves.push_back({seat, bot->Act(recording.match().ViewOf(seat))});
    }
    arrivals.Shuffle(tick.moves);
    recording.Play(tick);
  }
  EXPECT_LT(ReplayFileOf(recording).size(), 49'000);
}

TEST(ReplayTest, KeepsNotesOnlyInASimulatedMatch) {
  Replay replay = DecodeReplay(SmallFile()).value();
  EXPECT_EQ(EncodeReplay(replay)[8], 1);
  replay.notes.Append(TickNumber(0), SeatNumber(1), "two\nlines");
  replay.notes.Append(TickNumber(1), SeatNumber(0), std::string(9000, 'x'));
  EXPECT_THAT(DecodeReplay(EncodeReplay(replay)), IsRefusal("invalid_replay", "no notes"));
  replay.header.set_season(0);
  EXPECT_EQ(DecodeReplay(EncodeReplay(replay)).value().notes.section(),
            "0 1 two\uFFFDlines\n1 0 " + std::string(Notes::kLongestNote, 'x') + "\n");
}

TEST(ReplayTest, RefusesNotesThatNoMatchCouldHave) {
  for (const char* section : {"0 0", "x 0 a", "2 0 a", "0 2 a", "1 0 a\n0 0 b", "0 0 a\n0 0 b",
                              "0 0 \x1b[2J", "0 0 \xff"}) {
    EXPECT_THAT(Notes::FromSection(section, 2, 2), IsRefusal("invalid_replay")) << section;
  }
}

// This file pins the format. Never write it again.
TEST(ReplayTest, OpensTheFileOfFormatTwo) {
  const Replay replay =
      DecodeReplay(ReadFile("tests/fixtures/format-2-notes.replay").value()).value();
  EXPECT_THAT(VerifyReplay(replay), IsOk());
  const std::vector<Note> notes = replay.notes.Between(TickNumber(2), TickNumber(2));
  ASSERT_EQ(notes.size(), 1);
  EXPECT_EQ(notes[0].seat, SeatNumber(1));
  EXPECT_EQ(notes[0].text, "heading for @3,2");
}

// These files pin the format, the placement and the shuffle. Never write them again.
TEST(ReplayTest, OpensTheFilesOfFormatOne) {
  for (const std::string order : {"arrival", "shuffled"}) {
    const absl::StatusOr<Replay> replay =
        DecodeReplay(ReadFile("tests/fixtures/format-1-" + order + ".replay").value());
    ASSERT_THAT(replay, IsOk());
    EXPECT_THAT(VerifyReplay(*replay), IsOk());
    EXPECT_EQ(replay->header.seats(0).name(), "alice");
    EXPECT_EQ(replay->header.result().seats(8).death().cause(), v1::DEATH_CAUSE_REMOVED);
  }
}

}  // namespace
}  // namespace darkforest
