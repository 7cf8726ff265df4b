#include "tools/sandbox/check.h"

#include <set>

#include "common/game/settings.h"
#include "gmock/gmock.h"
#include "tests/tools/sandbox/test_sandbox.h"
#include "tools/starters/starters.h"

namespace darkforest {
namespace {

using testing::HasSubstr;

CheckedBot Checked(const std::map<std::string, std::string>& files,
                   const v1::SubmissionSettings& limits = LimitsOnBots({})) {
  return CheckBot(TestSandbox(), FilesOf(files), {}, limits).value();
}

TEST(CheckBot, PassesEveryStarterWithNoTickLost) {
  std::set<std::string> tried;
  for (const v1::Language& language : TestSandbox().Languages()) {
    SCOPED_TRACE(language.name());
    tried.insert(language.name());
    EXPECT_THAT(language.version(), testing::ContainsRegex("[0-9]\\.[0-9]"));
    std::map<std::string, std::string> files;
    for (const EmbeddedFile& file : StarterFiles()) {
      const std::filesystem::path path = std::string(file.path);
      if (path.parent_path() == language.name())
        files[path.filename()] = std::string(file.contents);
    }
    const CheckedBot bot = Checked(files);
    EXPECT_EQ(bot.check.failure(), "") << bot.check.build_output() << bot.check.trial().output();
    EXPECT_EQ(bot.check.trial().ticks(), 50U);
    EXPECT_EQ(bot.check.trial().lost_size(), 0);
    EXPECT_GE(bot.built.files_size(), 2);
  }
  EXPECT_EQ(tried, StarterLanguages());
}

TEST(CheckBot, GivesALonePythonFileOurPackageAndTheSystems) {
  const CheckedBot bot = Checked({{"mine.py", R"(
import os, darkforest, numpy
numpy.ones((200, 200)) @ numpy.ones((200, 200))
print(darkforest.__file__, len(os.listdir("/proc/self/task")))
darkforest.run(darkforest.per_match(lambda settings, seats: lambda view: "tl"))
)"}});
  EXPECT_EQ(bot.check.failure(), "");
  EXPECT_EQ(bot.check.trial().output(), "/home/darkforest.zip/darkforest/__init__.pyc 1\n");
}

TEST(CheckBot, FailsABotThatDoesNotBuild) {
  const CheckedBot bot = Checked({{"bot.c", "int main() { return missing; }"}});
  EXPECT_EQ(bot.check.failure(), "Its build exited with status 1.");
  EXPECT_THAT(bot.check.build_output(), HasSubstr("missing"));
  EXPECT_FALSE(bot.check.has_trial());
  EXPECT_EQ(bot.built.files_size(), 0);
  EXPECT_THAT(Checked({{"notes.txt", ""}}).check.failure(), HasSubstr("no bot.toml"));
  EXPECT_THAT(Checked({{"../bot.py", ""}}).check.failure(), HasSubstr("\"..\""));
  EXPECT_THAT(Checked({{"bot.toml", "run = 'true'\nbuild = 'rm bot.toml'"}}).check.failure(),
              HasSubstr("After its build it cannot be run"));
}

TEST(CheckBot, FailsABotThatCrashesHangsOrNeverGivesAChain) {
  const CheckedBot crashed =
      Checked({{"bot.py",
                "import darkforest\ndarkforest.run(lambda view: 'tl' * (1 // (1 - view.tick)))"}});
  EXPECT_EQ(crashed.check.failure(), "At tick 1 of its trial match, it exited with status 1.");
  EXPECT_THAT(crashed.check.trial().output(), HasSubstr("ZeroDivisionError"));
  EXPECT_EQ(crashed.built.files_size(), 0);

  v1::SubmissionSettings brief;
  brief.set_tick_cpu_ms(10);
  brief.set_setup_cpu_ms(100);
  brief.set_memory_bytes(64 << 20);
  EXPECT_THAT(Checked({{"bot.toml", "run = 'sleep 60'"}}, brief).check.failure(),
              HasSubstr("At tick 0 of its trial match, it hung"));
  EXPECT_THAT(Checked({{"bot.py", "import darkforest\ndarkforest.run(lambda view: 'jump')"}})
                  .check.failure(),
              HasSubstr("It lost every tick of its trial match. It gave the chain \"jump\""));
}

}  // namespace
}  // namespace darkforest
