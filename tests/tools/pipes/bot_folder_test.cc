#include "tools/pipes/bot_folder.h"

#include <unistd.h>

#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/system/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

TEST(BotTomlTest, ReadsAFileFromWindows) {
  const BotFolder bot = ParseBotToml("\xEF\xBB\xBFrun = './bot'\r\nbuild = \"make\"\r\n").value();
  EXPECT_EQ(bot.run, "./bot");
  EXPECT_EQ(bot.build, "make");
}

TEST(BotTomlTest, ReadsTextFromAWebPageAndAnyLineEnding) {
  const BotFolder bot = ParseBotToml("run\u00A0=\u00A0'sh\u00A0bot.sh'\rbuild = 'make'\r").value();
  EXPECT_EQ(bot.run, "sh bot.sh");
  EXPECT_EQ(bot.build, "make");
}

TEST(BotTomlTest, NamesEachMistake) {
  EXPECT_THAT(ParseBotToml("build = 'make'"), IsRefusal("invalid_bot", "needs a command"));
  EXPECT_THAT(ParseBotToml("run = 'a'\nbiuld = 'b'"), IsRefusal("invalid_bot", "line 2: biuld"));
  EXPECT_THAT(ParseBotToml("run = ['./bot']"), IsRefusal("invalid_bot", "in quotes"));
  EXPECT_THAT(ParseBotToml("run = ./bot"), IsRefusal("invalid_bot", "straight quotes"));
}

class BotFolderTest : public testing::Test {
 protected:
  BotFolderTest() { std::filesystem::create_directories(folder_); }
  ~BotFolderTest() override { std::filesystem::remove_all(folder_); }

  void Write(const std::string& name, const std::string& text = "") {
    ASSERT_THAT(WriteFile(folder_ / name, text), IsOk());
  }

  const std::filesystem::path folder_ = absl::StrCat(testing::TempDir(), "a bot ", getpid());
};

TEST_F(BotFolderTest, ALonePythonFileNeedsNoBotToml) {
  Write("it's.py");
  Write("._it's.py");
  for (const std::filesystem::path& path : {folder_, folder_ / "it's.py"}) {
    const BotFolder bot = FindPipedBot(path.string()).value();
    EXPECT_EQ(bot.path, folder_);
    EXPECT_EQ(bot.run, R"(python3 './it'\''s.py')");
  }
  Write("other.py");
  EXPECT_THAT(FindPipedBot(folder_.string()), IsRefusal("invalid_bot", "has no bot.toml"));
  Write("bot.sh");
  EXPECT_THAT(FindPipedBot((folder_ / "bot.sh").string()), IsRefusal("invalid_bot", "pipe:"));
}

TEST_F(BotFolderTest, BuildsInItsFolder) {
  Write("bot.toml", "run = './bot'\nbuild = 'touch bot'");
  EXPECT_THAT(BuildBot(FindPipedBot(folder_.string()).value()), IsOk());
  EXPECT_TRUE(std::filesystem::exists(folder_ / "bot"));
}

TEST_F(BotFolderTest, AFailedBuildShowsItsFirstAndLastLines) {
  const absl::Status status = BuildBot({.path = folder_, .build = "seq 70001 79999; exit 2"});
  EXPECT_THAT(status, IsRefusal("build_failed", "exited with status 2.\n70001\n"));
  EXPECT_THAT(status, IsRefusal("build_failed", "\n79998\n79999"));
}

}  // namespace
}  // namespace darkforest
