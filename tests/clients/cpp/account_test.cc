#include "clients/cpp/account.h"

#include <string>
#include <vector>

#include "common/game/names.h"
#include "gtest/gtest.h"
#include "tests/clients/cpp/shared_cases.h"

namespace darkforest {
namespace {

TEST(SharedCases, Names) {
  for (const SharedCase& name : SharedCase::All("names")) {
    EXPECT_EQ(NameKey(name.Text("name")), name.Text("key")) << name.Text("why");
  }
}

TEST(SharedCases, TokenFiles) {
  for (const SharedCase& entry : SharedCase::All("token_files")) {
    EXPECT_EQ(TokenFileName(entry.Proto<v1::RegisterRequest>("request")), entry.Text("file"));
  }
}

TEST(SharedCases, TheSeasonOfSavedPlayers) {
  for (const SharedCase& home : SharedCase::All("saved_seasons")) {
    std::vector<SavedPlayer> players;
    for (const SharedCase& saved : home.Cases("saved")) {
      players.push_back({saved.Text("name"), static_cast<uint32_t>(saved.Number("season")),
                         saved.Text("state") == "ended"});
    }
    EXPECT_EQ(SeasonOfSaved(players, home.Text("name")), home.Number("season")) << home.Text("why");
  }
}

}  // namespace
}  // namespace darkforest
