#include <string>

#include "absl/strings/str_cat.h"
#include "tests/services/registry/calls/ladder.h"

namespace darkforest::registry {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

class ChecksTest : public LadderTest {
 protected:
  ChecksTest() { Open(); }

  v1::GetVersionResponse Shown(const std::string& name, int version) {
    return CALL(front_, GetVersion, absl::StrCat("version: ", version), name).value();
  }
};

TEST_F(ChecksTest, AFailedVersionNeverReplacesOneThatWorks) {
  const v1::VersionId good = Enter("ann", "good");
  ASSERT_THAT(Submit("ann", "bad"), IsOk());
  const v1::VersionId bad = Take("r");
  Finish("r", bad, "no semicolon");
  EXPECT_THAT(StatesOf("ann"), ElementsAre(kPlaying, kFailed));
  EXPECT_EQ(Shown("ann", 2).check().failure(), "no semicolon");
  EXPECT_EQ(front_.Show("ann").version(), 1);
  EXPECT_TRUE(HasBuild(good));
  EXPECT_FALSE(HasBuild(bad));
}

TEST_F(ChecksTest, RetriesRecordNothingAndKeepTheLease) {
  EXPECT_FALSE(Submit("ann", "a")->repeat());
  const v1::VersionId id = Take("r");
  EXPECT_TRUE(Submit("ann", "a")->repeat());
  Finish("r", id);
  Finish("r", id, "a late duplicate");
  Update(absl::StrCat("submissions { close: ", kStart, " }"));
  EXPECT_EQ(Submit("ann", "a")->version().state(), kPlaying);
  EXPECT_THAT(Submit("ann", "b"), IsRefusal("submissions_closed"));
  EXPECT_THAT(EventsOf(v1::Event::kVersionSubmitted), SizeIs(1));
  EXPECT_THAT(EventsOf(v1::Event::kVersionChecked), SizeIs(1));
}

TEST_F(ChecksTest, GoingBackChecksTheOldFilesAgainOrWithdrawsWhatWaits) {
  const v1::VersionId first = Enter("ann", "a");
  Enter("ann", "b");
  EXPECT_FALSE(HasBuild(first));
  Pass(1);
  ASSERT_THAT(CALL(front_, Submit, "version: 1", "ann"), IsOk());
  EXPECT_THAT(StatesOf("ann"), ElementsAre(kChecking, kPlaying));
  EXPECT_EQ(Ask("r", "wants_check: true").check().files().files(0).contents(), "a");
  ASSERT_THAT(Submit("ann", "b"), IsOk());
  Finish("r", first);
  EXPECT_THAT(StatesOf("ann"), ElementsAre(kReplaced, kPlaying));
  EXPECT_THAT(CALL(front_, Submit, "version: 3", "ann"), IsRefusal("unknown_version"));
}

TEST_F(ChecksTest, TheOldestGoesFirstAndEachToOneRunner) {
  for (const char* name : {"cat", "ann", "bob"}) {
    ASSERT_THAT(Submit(name, "a"), IsOk());
    Pass(1);
  }
  EXPECT_THAT(Shown("bob", 1).waiting_for(), HasSubstr("no runner"));
  EXPECT_EQ(Take("r").player(), 3);
  EXPECT_EQ(Take("s").player(), 1);
  EXPECT_THAT(Shown("cat", 1).waiting_for(), HasSubstr("is building"));
  EXPECT_THAT(Shown("bob", 1).waiting_for(), HasSubstr("number 3"));
}

TEST_F(ChecksTest, AWaitingRunnerGetsACheckAtTheNextPollAndOtherwiseCommitsLittle) {
  Ask("r");
  const int committed = back_.tick_store.committed;
  const auto stale = SUBMIT(back_, AwaitWork, "runner_id: 'r' wants_check: true wait_ms: 1000");
  const auto wait = SUBMIT(back_, AwaitWork, "runner_id: 'r' wants_check: true wait_ms: 1000");
  back_.Work();
  back_.Poll();
  EXPECT_EQ(back_.tick_store.committed, committed);
  EXPECT_TRUE(stale->has_value());
  EXPECT_FALSE(wait->has_value());
  ASSERT_THAT(Submit("ann", "a"), IsOk());
  back_.Poll();
  back_.Work();
  EXPECT_EQ(wait->value()->check().limits().tick_cpu_ms(), 50);
}

TEST_F(ChecksTest, ALeaseLastsWhileItsRunnerCalls) {
  ASSERT_THAT(Submit("ann", "a"), IsOk());
  const v1::VersionId id = Take("r");
  Pass(20, [&] {
    Take("r", {id});
    EXPECT_EQ(Take("s").version(), 0);
  });
  Pass(5);
  EXPECT_EQ(Take("s").version(), 1);
  Finish("r", id, "too late");
  Finish("s", id);
  EXPECT_THAT(StatesOf("ann"), ElementsAre(kPlaying));
}

TEST_F(ChecksTest, OnePlayerTakesUpOneCheckHoweverOftenTheySubmit) {
  ASSERT_THAT(Submit("ann", "a"), IsOk());
  const v1::VersionId slow = Take("r");
  ASSERT_THAT(Submit("ann", "b"), IsOk());
  EXPECT_EQ(Take("r", {slow}).version(), 0);
  EXPECT_EQ(Take("s").version(), 0);
  Finish("r", slow);
  EXPECT_THAT(StatesOf("ann"), ElementsAre(kReplaced, kChecking));
  EXPECT_EQ(Take("r").version(), 2);
}

TEST_F(ChecksTest, AVersionThatKeepsKillingRunnersFailsAndItsNeighbourDoesNot) {
  ASSERT_THAT(Submit("ann", "deadly"), IsOk());
  ASSERT_THAT(Submit("bob", "harmless"), IsOk());
  for (const char* runner : {"r1", "r2"}) {
    EXPECT_EQ(Take(runner, {Take(runner)}).player(), 2);
    Pass(5);
  }
  EXPECT_EQ(Take("r3", {Take("r3")}).player(), 0);
  Pass(5);
  EXPECT_EQ(Take("r4").player(), 0);
  Finish("r4", Take("r4"));
  EXPECT_THAT(Shown("ann", 1).check().failure(), HasSubstr("three runners"));
  EXPECT_THAT(StatesOf("bob"), ElementsAre(kPlaying));
}

TEST_F(ChecksTest, ABanFailsACheckThatRunsAndKeepsOneThatWaitsFromRunning) {
  ASSERT_THAT(Submit("ann", "a"), IsOk());
  const v1::VersionId id = Take("r");
  ASSERT_THAT(Submit("bob", "b"), IsOk());
  ASSERT_THAT(CALL(front_, BanPlayer, "player: 'ann'"), IsOk());
  ASSERT_THAT(CALL(front_, BanPlayer, "player: 'bob'"), IsOk());
  Finish("r", id);
  EXPECT_EQ(Take("r").version(), 0);
  for (const char* name : {"ann", "bob"}) {
    EXPECT_THAT(Shown(name, 1).check().failure(), HasSubstr("out of the season"));
  }
  EXPECT_THAT(Submit("ann", "a"), IsRefusal("not_active"));
  ASSERT_THAT(CALL(front_, UnbanPlayer, "player: 'ann'"), IsOk());
  Pass(1);
  Enter("ann", "a");
  EXPECT_THAT(StatesOf("ann"), ElementsAre(kPlaying));
}

TEST_F(ChecksTest, AReportOnOtherFilesOfTheSameNumberIsIgnored) {
  ASSERT_THAT(Submit("ann", "a"), IsOk());
  v1::VersionId id = Take("r");
  id.set_hash(std::string(32, 'x'));
  Finish("r", id);
  EXPECT_THAT(StatesOf("ann"), ElementsAre(kChecking));
}

TEST_F(ChecksTest, OnlyTheAuthorAndTheAdminGetFiles) {
  Enter("ann", "secret");
  const std::string request = "player: 'ann' with_files: true";
  for (const char* caller : {"ann", "admin"}) {
    EXPECT_EQ(CALL(front_, GetVersion, request, caller)->files().files(0).contents(), "secret");
  }
  EXPECT_THAT(CALL(front_, GetVersion, request, "bob"), IsRefusal("wrong_role"));
  EXPECT_THAT(CALL(front_, GetBotLog, "player: 'ann'", "bob"), IsRefusal("wrong_role"));
}

TEST_F(ChecksTest, LanguagesAreThoseOfEveryRunnerThatIsThere) {
  Ask("r", "languages { name: 'go' } languages { name: 'c' }");
  Ask("s", "languages { name: 'c' }");
  const v1::ListLanguagesResponse both = CALL(front_, ListLanguages, "").value();
  EXPECT_EQ(both.runners(), 2);
  ASSERT_THAT(both.languages(), SizeIs(1));
  EXPECT_EQ(both.languages(0).name(), "c");
  Pass(61);
  EXPECT_EQ(CALL(front_, ListLanguages, "")->runners(), 0);
  Ask("t");
  EXPECT_THAT(store_->bots().ListRunners().value(), SizeIs(1));
}

}  // namespace
}  // namespace darkforest::registry
