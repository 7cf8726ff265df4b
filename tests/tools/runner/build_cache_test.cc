#include "tools/runner/build_cache.h"

#include <cstdint>
#include <string>
#include <vector>

#include "common/game/bot_files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace darkforest::runner {
namespace {

TEST(BuildCacheTest, KeepsTheLatestThatFitAndNeverSharesOneBetweenPlayers) {
  std::vector<uint32_t> fetched;
  const auto fetch = [&](const v1::VersionId& id) {
    fetched.push_back(id.player());
    v1::BotFiles build;
    v1::BotFile& file = *build.add_files();
    file.set_path(std::to_string(id.player()));
    file.set_contents(std::string(1 << 20, 'x'));
    return PackBotFiles(build);
  };
  BuildCache cache(fetch, 2 << 20);
  for (const uint32_t player : {1, 2, 1, 3, 1, 2}) {
    v1::VersionId id;
    id.set_player(player);
    id.set_hash("the same");
    EXPECT_EQ(cache.Get(id).value()->files(0).path(), std::to_string(player));
  }
  EXPECT_THAT(fetched, testing::ElementsAre(1, 2, 3, 2));
}

}  // namespace
}  // namespace darkforest::runner
