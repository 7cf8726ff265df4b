#include "tools/bot_files/bot_files.h"

#include <unistd.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "common/game/bot_files.h"
#include "common/system/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/tools/bot_files/archives.h"

namespace darkforest {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;

constexpr int64_t kLimit = 100'000;

std::map<std::string, std::string> ByPath(const absl::StatusOr<GatheredBot>& bot) {
  if (!bot.ok()) return {{"refused", bot.status().ToString()}};
  std::map<std::string, std::string> files;
  for (const v1::BotFile& file : bot->files.files()) files[file.path()] = file.contents();
  return files;
}

absl::StatusOr<GatheredBot> Unpacked(Packing packing, const std::vector<Packed>& entries) {
  return UnpackBot("upload", ArchiveOf(packing, entries), kLimit);
}

class BotFilesTest : public testing::Test {
 protected:
  ~BotFilesTest() override { fs::remove_all(folder_); }

  absl::StatusOr<GatheredBot> FromFolder(const std::vector<Packed>& entries) {
    for (const Packed& entry : entries) {
      const fs::path path = folder_ / entry.path;
      fs::create_directories(path.parent_path());
      if (entry.type == AE_IFLNK) {
        fs::create_symlink(entry.contents, path);
      } else {
        EXPECT_THAT(WriteFile(path, entry.contents), IsOk());
      }
    }
    return ReadBot(folder_ / "", kLimit);
  }

  const fs::path folder_ = absl::StrCat(testing::TempDir(), "bot files ", getpid());
};

TEST_F(BotFilesTest, AFolderAndItsArchivesGiveTheSameFilesWithoutTheClutter) {
  std::vector<Packed> entries = {{"bot.toml", "build = 'make'\nrun = './bot'\n"},
                                 {"bot.cc", "int main() {}\r\n"},
                                 {"bot", "\177ELF" + std::string(2 * kLimit, 'x')},
                                 {"lib/fast.so", "\177ELF"},
                                 {"lib/Old.class", "old"},
                                 {"lib/__pycache__/a.pyc", "cached"},
                                 {".env", "SECRET=1"},
                                 {".git/HEAD", "main"},
                                 {".gitignore", "# Mine.\r\n*.log\r\n!kept.log\r\n/runs/\r\n"},
                                 {"lib/a.log", "ignored"},
                                 {"kept.log", "kept"},
                                 {"runs/1/big", std::string(2 * kLimit, 'x')},
                                 {"lib/runs/table", "kept"},
                                 {"env/bin/python", "/usr/bin/python3", AE_IFLNK},
                                 {"env/pyvenv.cfg", "home = /usr"}};
  const absl::StatusOr<GatheredBot> bot = FromFolder(entries);
  ASSERT_THAT(ByPath(bot), ElementsAre(Pair("bot.cc", "int main() {}\r\n"), Key("bot.toml"),
                                       Key("kept.log"), Key("lib/fast.so"), Key("lib/runs/table")));
  EXPECT_THAT(bot->left_out,
              ElementsAre(".env", ".git/", ".gitignore", "bot", "env/", "lib/Old.class",
                          "lib/__pycache__/", "lib/a.log", "runs/"));
  for (const std::string enclosing : {"", "./", "my bot/"}) {
    std::vector<Packed> enclosed = entries;
    for (Packed& entry : enclosed) entry.path = enclosing + entry.path;
    for (const Packing packing : {Packing::kZip, Packing::kTar, Packing::kTarGz}) {
      const absl::StatusOr<GatheredBot> unpacked = Unpacked(packing, enclosed);
      ASSERT_THAT(unpacked, IsOk());
      EXPECT_EQ(HashOf(unpacked->files), HashOf(bot->files));
      EXPECT_EQ(unpacked->left_out, bot->left_out);
    }
  }
}

TEST_F(BotFilesTest, AProgramThatHasNoBuildIsSentThoughGitIgnoresIt) {
  EXPECT_THAT(
      ByPath(FromFolder({{"bot.toml", "run = './bot'"}, {"bot", "\177ELF"}, {".gitignore", "*"}})),
      ElementsAre(Key("bot"), Key("bot.toml")));
}

TEST_F(BotFilesTest, AGitignoreMayHaveAnyLineEnding) {
  EXPECT_THAT(
      ByPath(FromFolder({{"bot.py", ""}, {"a", ""}, {"b", ""}, {".gitignore", "a\rb\r\n"}})),
      ElementsAre(Key("bot.py"), Key("bot.toml")));
}

TEST_F(BotFilesTest, ZipsFromWindowsAndMacOsWork) {
  EXPECT_THAT(
      ByPath(Unpacked(Packing::kZip, {{"bot\\", ""},
                                      {"bot\\bot.toml", "\xEF\xBB\xBFrun = './go'\r\n"},
                                      {"bot\\go", "#!/bin/sh\r\nsh lib/play.sh\r\n"},
                                      {"bot\\lib\\play.sh", "read x\r\n"},
                                      {"bot\\Thumbs.db", "x"}})),
      ElementsAre(Pair("bot.toml", "run = './go'\n"), Pair("go", "#!/bin/sh\nsh lib/play.sh\n"),
                  Pair("lib/play.sh", "read x\n")));
  EXPECT_THAT(ByPath(Unpacked(Packing::kZip, {{"bot/", "", AE_IFDIR},
                                              {"bot/bot.py", "pass"},
                                              {"bot/caf\xC3\xA9.txt", ""},
                                              {"bot/.DS_Store", "x"},
                                              {"__MACOSX/bot/._bot.py", "x"}})),
              ElementsAre(Key("bot.py"), Key("bot.toml"), Key("caf\xC3\xA9.txt")));
}

TEST_F(BotFilesTest, WhatCouldLeaveTheFolderIsRefusedByName) {
  const auto with = [](Packing packing, const Packed& entry) {
    return Unpacked(packing, {{"bot.py", "pass"}, entry});
  };
  for (const Packing packing : {Packing::kZip, Packing::kTarGz}) {
    EXPECT_THAT(with(packing, {"../up", "x"}), IsRefusal("invalid_bot", "\"../up\" has \"..\""));
    EXPECT_THAT(with(packing, {"a\\..\\..\\up", "x"}), IsRefusal("invalid_bot", "a/../../up"));
    EXPECT_THAT(with(packing, {"/top", "x"}), IsRefusal("invalid_bot", "\"/top\" is an absolute"));
    EXPECT_THAT(with(packing, {"C:\\top", "x"}),
                IsRefusal("invalid_bot", "C:/top\" is an absolute"));
    EXPECT_THAT(with(packing, {"l", "bot.py", AE_IFLNK}),
                IsRefusal("invalid_bot", "\"l\" is a link"));
    EXPECT_THAT(with(packing, {"bot.py", "again"}), IsRefusal("invalid_bot", "given twice"));
    EXPECT_THAT(with(packing, {"a\033b", "x"}), IsRefusal("invalid_bot", "rename it"));
  }
  EXPECT_THAT(with(Packing::kTar, {"h", "bot.py", AE_IFREG, true}),
              IsRefusal("invalid_bot", "\"h\" is a link"));
  EXPECT_THAT(with(Packing::kTar, {"d", "", AE_IFCHR}),
              IsRefusal("invalid_bot", "\"d\" is a device"));
  EXPECT_THAT(FromFolder({{"bot.py", "pass"}, {"l", "bot.py", AE_IFLNK}}),
              IsRefusal("invalid_bot", "\"l\" is a link"));
}

TEST_F(BotFilesTest, TooMuchOnceUnpackedIsRefusedByName) {
  EXPECT_THAT(Unpacked(Packing::kZip, {{"bot.py", "pass"}, {"zeros", std::string(kLimit, '\0')}}),
              IsRefusal("bot_too_large", "\"zeros\""));
  std::vector<Packed> many = {{"bot.py", "pass"}};
  for (int i = 0; i < 1000; ++i) many.push_back({absl::StrCat("f", i), ""});
  EXPECT_THAT(Unpacked(Packing::kTarGz, many), IsRefusal("bot_too_large", "\"f999\""));
  // Only its header is there, so this shows that it is refused before it is skipped.
  const std::string hidden =
      ArchiveOf(Packing::kTar, {{".git/pack", std::string(129 << 20, '\0')}});
  EXPECT_THAT(UnpackBot("bot.tar", hidden.substr(0, 1024), kLimit),
              IsRefusal("bot_too_large", "\".git/pack\""));
}

TEST_F(BotFilesTest, WhatIsNoBotIsRefusedWithTheCause) {
  EXPECT_THAT(UnpackBot("bot.rb", "puts 1", kLimit), IsRefusal("invalid_bot", "no source file"));
  const std::string whole = ArchiveOf(Packing::kZip, {{"bot.py", "pass"}});
  EXPECT_THAT(UnpackBot("bot.zip", whole.substr(0, 40), kLimit), IsRefusal("invalid_bot", "zip"));
  EXPECT_THAT(Unpacked(Packing::kZip, {{".env", ""}}), IsRefusal("invalid_bot", "no files"));
  EXPECT_THAT(Unpacked(Packing::kZip, {{"a.py", ""}, {"b.py", ""}}),
              IsRefusal("invalid_bot", "no bot.toml"));
  EXPECT_THAT(Unpacked(Packing::kZip, {{"a.py", ""}, {"bot.toml.txt", ""}}),
              IsRefusal("invalid_bot", "\"bot.toml.txt\""));
  EXPECT_THAT(Unpacked(Packing::kZip, {{"bot.toml", "\nrnu = 'x'"}}),
              IsRefusal("invalid_bot", "bot.toml: line 2: rnu is unknown"));
}

TEST_F(BotFilesTest, ALoneSourceFileTakesItsStartersCommands) {
  const auto lone = [](absl::string_view name) {
    return ByPath(UnpackBot(name, "source", kLimit));
  };
  EXPECT_THAT(
      lone("C:\\mine\\greedy.py"),
      ElementsAre(Pair("bot.toml", "run = \"python3 greedy.py\"\n"), Pair("greedy.py", "source")));
  EXPECT_THAT(lone("bot (1).py"), ElementsAre(Key("bot.py"), Key("bot.toml")));
  EXPECT_THAT(lone("main.cpp")["bot.toml"], HasSubstr("-o bot main.cpp\"\nrun = \"./bot\""));
  EXPECT_THAT(lone("main.rs")["bot.toml"], HasSubstr("-o bot main.rs\"\nrun = \"./bot\""));
  EXPECT_THAT(lone("main.js")["bot.toml"], HasSubstr(" main.js\""));
  EXPECT_THAT(lone("Main.java")["bot.toml"],
              testing::AllOf(HasSubstr(" Main.java\""), HasSubstr(" Main\"")));
}

TEST_F(BotFilesTest, FilesAreWrittenOnlyIntoANewFolder) {
  GatheredBot bot = Unpacked(Packing::kZip, {{"bot.py", "pass"}, {"a/b/c", "deep"}}).value();
  ASSERT_THAT(WriteBotFiles(bot.files, folder_), IsOk());
  EXPECT_EQ(HashOf(ReadBot(folder_ / "bot.toml", kLimit).value().files), HashOf(bot.files));
  EXPECT_EQ(access((folder_ / "a/b/c").c_str(), X_OK), 0);
  EXPECT_THAT(WriteBotFiles(bot.files, folder_), IsRefusal("file_exists"));
  bot.files.mutable_files(0)->set_path("../escaped");
  EXPECT_THAT(WriteBotFiles(bot.files, folder_ / "inner"), IsRefusal("invalid_bot"));
}

}  // namespace
}  // namespace darkforest
