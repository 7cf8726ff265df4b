// Plays the matches recorded from the 2021 engine: those in tests/vectors, or in the folder that
// DARKFOREST_VECTORS names.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/json.h"
#include "common/system/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/match/engine/match.h"
#include "tests/support/drawn_match.h"
#include "tests/support/status_matchers.h"
#include "tools/retelling/transcript.h"

namespace darkforest {
namespace {

std::vector<std::string> VectorFiles() {
  const char* const named = std::getenv("DARKFOREST_VECTORS");
  const std::filesystem::path folder = named != nullptr ? named : "tests/vectors";
  std::vector<std::string> files;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "match", missing)) {
    if (entry.path().extension() == ".json") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Match OpenVector(const v1::Transcript& vector) {
  v1::MatchSettings settings = NoItems();
  settings.set_map(absl::StrJoin(vector.terrain(), "\n"));
  settings.set_ticks(vector.ticks_size());
  Placement placement;
  for (int row = 0; row < vector.items_size(); ++row) {
    for (int col = 0; col < std::ssize(vector.items(row)); ++col) {
      const char letter = vector.items(row)[col];
      if (letter != '.') placement.items.push_back({{row, col}, letter});
    }
  }
  for (const v1::Transcript::Spawn& spawn : vector.spawns()) {
    placement.spawns.push_back({static_cast<int>(spawn.row()), static_cast<int>(spawn.col())});
  }
  return {MatchSetup::Compile(settings, vector.spawns_size()).value(), placement};
}

testing::AssertionResult Same(const google::protobuf::Message& ours,
                              const google::protobuf::Message& theirs) {
  if (ours.SerializeAsString() == theirs.SerializeAsString()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "ours:   " << ToJson(ours) << "\ntheirs: " << ToJson(theirs);
}

class MatchVectorTest : public testing::TestWithParam<std::string> {};

TEST_P(MatchVectorTest, PlaysAsRecorded) {
  v1::Transcript vector;
  ASSERT_THAT(FromJson(ReadFile(GetParam()).value(), vector), IsOk());
  Match match = OpenVector(vector);
  v1::Transcript ours = TranscribeStart(match);
  for (const v1::Transcript::Tick& recorded : vector.ticks()) {
    v1::Transcript::Tick tick = TranscribeViews(match);
    std::vector<Move> moves;
    for (const v1::Transcript::Action& action : recorded.actions()) {
      moves.push_back({SeatNumber(action.player()),
                       Chain::Parse(action.chain(), match.rules().max_steps).value()});
    }
    match.Step({}, moves);
    TranscribeEvents(match, tick);
    ASSERT_TRUE(Same(tick, recorded));
  }
  ours.MergeFrom(TranscribeEnd(match));
  vector.clear_ticks();
  EXPECT_TRUE(Same(ours, vector));
}

// With no files, GoogleTest fails the suite for having no tests.
INSTANTIATE_TEST_SUITE_P(Folder, MatchVectorTest, testing::ValuesIn(VectorFiles()),
                         [](const testing::TestParamInfo<std::string>& file) {
                           const std::string stem = std::filesystem::path(file.param).stem();
                           return absl::StrReplaceAll(stem, {{"-", "_"}});
                         });

}  // namespace
}  // namespace darkforest
