#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr int kEnded = 30;

// Season 1 has ann, and has ended long ago, like all but the last.
class DirectoryTest : public ClusterTest {
 protected:
  DirectoryTest() {
    for (int season = 1; season <= kEnded; ++season) {
      first_.CreateSeason();
      if (season == 1) first_.Register({"ann"});
      EXPECT_THAT(CALL(first_, EndSeason, ""), IsOk());
    }
    first_.CreateSeason();
    first_.Register({"bob"});
    Pass(310);
  }

  TestReplica& first_ = StartReplica();
};

TEST_F(DirectoryTest, ACallReadsOnlyTheSeasonsInUse) {
  first_.store.season_rows_read = 0;
  EXPECT_EQ(first_.Show("bob").name(), "bob");
  EXPECT_EQ(CALL(first_, GetSeason, "")->season().id(), kEnded + 1);
  first_.Poll();
  EXPECT_EQ(first_.store.season_rows_read, 3);
}

TEST_F(DirectoryTest, AnEndedSeasonIsListedWithoutBeingLoadedAndIsLoadedForItsPlayer) {
  for (TestReplica* replica : {&first_, &StartReplica()}) {
    replica->Poll();
    replica->store.log_reads = 0;
    EXPECT_EQ(CALL(*replica, ListSeasons, "")->seasons(0).players(), 1);
    EXPECT_THAT(CALL(*replica, Heartbeat, "")->seasons(), SizeIs(kEnded + 1));
    EXPECT_THAT(CALL(*replica, Register, "name: 'x' token: '" + TokenOf("ann") + "'"),
                IsRefusal("token_in_use"));
    EXPECT_EQ(replica->store.log_reads, 0);
    EXPECT_EQ(replica->Show("ann").name(), "ann");
    EXPECT_GT(replica->store.log_reads, 0);
    EXPECT_THAT(replica->warnings, IsEmpty());
  }
}

TEST_F(DirectoryTest, AnotherReplicasChangeToAnUnloadedSeasonIsSeen) {
  ASSERT_THAT(
      CALL(StartReplica(), ResetToken, "season: 1 player: 'ann' token: '" + TokenOf("new") + "'"),
      IsOk());
  EXPECT_EQ(first_.Show("new").name(), "ann");
  EXPECT_THAT(CALL(first_, GetPlayer, "season: 1", "ann"), IsRefusal("unknown_token"));
}

}  // namespace
}  // namespace darkforest::registry
