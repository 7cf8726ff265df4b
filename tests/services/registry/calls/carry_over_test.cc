#include "services/registry/calls/carry_over.h"

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/random.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class CarryOverTest : public ClusterTest {
 protected:
  void SetUp() override {
    first_.CreateSeason("mode: MODE_ARENA_ONLY");
    first_.Register({"ann", "bob", "cat"});
    Issue("screen", "leaked");
    ASSERT_THAT(CALL(first_, CreateInvites, "invites { code: 'AAAABBBBCCCCDDDD' name: 'Owls' }"),
                IsOk());
    backup_ = Copy();
    tip_ = {Row().last_event, Row().head};
  }

  void Issue(const std::string& label, const std::string& holder) {
    ASSERT_THAT(CALL(first_, IssueToken,
                     absl::StrCat("role: ROLE_SPECTATOR label: '", label, "' token: '",
                                  TokenOf(holder), "'")),
                IsOk());
  }

  void Ban(const std::string& name) {
    ASSERT_THAT(CALL(first_, BanPlayer, absl::StrCat("player: '", name, "' reason: 'fed'")),
                IsOk());
  }

  TestReplica& first_ = StartReplica();
  std::unique_ptr<Database> backup_;
  LogTip tip_;
};

TEST_F(CarryOverTest, WhoeverWasShutOutAfterTheBackupStaysOut) {
  first_.Register({"late"});
  for (const char* name : {"late", "bob", "cat"}) Ban(name);
  ASSERT_THAT(CALL(first_, UnbanPlayer, "player: 'cat'"), IsOk());
  ASSERT_THAT(CALL(first_, ResetToken, "player: 'ann' token: '" + TokenOf("new") + "'"), IsOk());
  ASSERT_THAT(CALL(first_, RevokeToken, "label: 'screen'"), IsOk());
  Issue("screen", "fresh");
  ASSERT_THAT(CALL(first_, RevokeInvites, "invite: 'Owls'"), IsOk());

  const LaterChanges later = ReadLaterChanges(*store_, {{1, tip_}}).value();
  EXPECT_THAT(later.gaps, IsEmpty());
  StopReplicas();
  SwitchTo(std::move(backup_));
  const CarriedOver carried = CarryOver(later, *store_, SeedFromNumber(99)).value();
  EXPECT_EQ(carried.made, 7);
  ASSERT_THAT(carried.left_out, SizeIs(1));
  EXPECT_EQ(carried.left_out[0].banned().name(), "late");

  TestReplica& restored = StartReplica();
  EXPECT_TRUE(restored.Show("bob").banned());
  EXPECT_EQ(EventsOf(v1::Event::kBanned)[0].banned().reason(), "fed");
  EXPECT_TRUE(restored.Show("cat").active());
  EXPECT_EQ(restored.Show("new").name(), "ann");
  const auto role_of = [&](const char* holder) {
    return CALL(restored, GetSeason, "", holder).value().caller_role();
  };
  EXPECT_EQ(role_of("ann"), v1::ROLE_UNSPECIFIED);
  EXPECT_EQ(role_of("leaked"), v1::ROLE_UNSPECIFIED);
  EXPECT_EQ(role_of("fresh"), v1::ROLE_SPECTATOR);
  EXPECT_THAT(CALL(restored, Register, "invite: 'AAAABBBBCCCCDDDD'"), IsRefusal("invalid_invite"));
}

TEST_F(CarryOverTest, ADamagedLogGivesWhatComesBeforeTheDamageAndSaysSo) {
  Ban("bob");
  const uint64_t sound = Row().last_event;
  Ban("cat");
  const std::unique_ptr<Database> damaged = Copy([sound](StoredBatch& batch) {
    if (batch.last_event > sound) batch.body[0] ^= 1;
  });
  const LaterChanges later = ReadLaterChanges(*damaged->Connect(), {{1, tip_}}).value();
  EXPECT_THAT(later.by_season.at(1), SizeIs(1));
  EXPECT_THAT(later.gaps, ElementsAre(HasSubstr("season 1")));
}

TEST_F(CarryOverTest, AnotherHistoryIsRefused) {
  EXPECT_THAT(ReadLaterChanges(*store_, {{2, tip_}}), IsRefusal("other_database"));
  EXPECT_THAT(ReadLaterChanges(*store_, {{1, {tip_.event + 1}}}), IsRefusal("other_database"));
  tip_.head[0] ^= 1;
  EXPECT_THAT(ReadLaterChanges(*store_, {{1, tip_}}), IsRefusal("other_database"));
}

}  // namespace
}  // namespace darkforest::registry
