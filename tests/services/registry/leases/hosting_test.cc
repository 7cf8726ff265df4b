#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/game/token.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr char kLastWrite[] =
    "tick { tick: 0 } result { ticks: 1 seats { score: 3 } seats {} } replay: 'the replay'";

std::string TextOf(const v1::Lease& lease) {
  return absl::StrCat("{ season: 1 match: ", lease.match(), " fence: ", lease.fence(), " }");
}

class HostingTest : public ClusterTest {
 protected:
  // Opens one round, of matches of two players named p0, p1 and so on.
  void OpenMatches(int matches) {
    first_.CreateSeason(absl::StrCat("check_in { interval_seconds: 100 } matches { ticks: 1 ",
                                     "max_seats: 2 min_players: ", 2 * matches, " }"));
    for (int i = 0; i < 2 * matches; ++i) {
      first_.Register({absl::StrCat("p", i)});
      first_.AwaitSeat(absl::StrCat("p", i))->left = true;
    }
  }

  // What `host` is given besides what it already holds.
  std::vector<v1::Lease> Claim(const std::string& host) {
    std::string request = absl::StrCat("host_id: '", host, "' address: '", host, ":1'");
    for (const v1::Lease& lease : held_[host]) absl::StrAppend(&request, " held ", TextOf(lease));
    const v1::ClaimMatchesResponse response = CALL(first_, ClaimMatches, request).value();
    std::vector<v1::Lease> leases;
    for (const v1::ClaimedMatch& match : response.matches()) leases.push_back(match.lease());
    held_[host].insert(held_[host].end(), leases.begin(), leases.end());
    return leases;
  }

  absl::StatusOr<v1::TickAck> Store(const v1::Lease& lease, const std::string& write = "") {
    DF_ASSIGN_OR_RETURN(
        const v1::StoreTicksResponse response,
        CALL(second_, StoreTicks, absl::StrCat("writes { lease ", TextOf(lease), write, " }")));
    return response.acks(0);
  }

  v1::WriteOutcome Outcome(const v1::Lease& lease, const std::string& write = "") {
    return Store(lease, write).value().outcome();
  }

  TestReplica& first_ = StartReplica();
  TestReplica& second_ = StartReplica();
  std::map<std::string, std::vector<v1::Lease>> held_;
};

TEST_F(HostingTest, HostsShareARoundEvenly) {
  for (const char* host : {"a", "b", "c"}) Claim(host);
  OpenMatches(4);
  EXPECT_THAT(Claim("a"), SizeIs(2));
  EXPECT_THAT(Claim("a"), IsEmpty());
  EXPECT_THAT(Claim("b"), SizeIs(1));
  EXPECT_THAT(Claim("c"), SizeIs(1));
}

TEST_F(HostingTest, ARegistryThatIsAloneLetsClaimsRestUntilAMatchIsFree) {
  Observer silent;
  Hosting alone(*store_, silent, {}, nullptr, /*alone=*/true);
  std::map<std::string, v1::ClaimMatchesResponse> answers;
  const auto claim = [&](const std::string& host) {
    alone.Submit(TextProto<v1::ClaimMatchesRequest>(
                     absl::StrCat("host_id: '", host, "' address: 'a:1' wait_ms: 10000")),
                 [&answers, host](const auto& answer) { answers[host] = answer.value(); });
    alone.Work();
  };
  claim("alive");
  claim("dead");
  Pass(8, [&] { alone.Poll(); });
  EXPECT_THAT(answers, IsEmpty());
  EXPECT_EQ(alone.quiet_for(), absl::Seconds(2));

  OpenMatches(2);
  alone.Poll();
  EXPECT_THAT(answers.at("dead").matches(), IsEmpty());
  EXPECT_EQ(answers.at("alive").longest_wait_ms(), 10'000);
  EXPECT_LT(alone.quiet_for(), absl::Seconds(1));
  claim("alive");
  EXPECT_THAT(answers.at("alive").matches(), SizeIs(1));
}

TEST_F(HostingTest, AMatchThatWaitsForARunnerOutlivesAnyNumberOfHosts) {
  OpenMatches(1);
  for (const char* host : {"a", "b", "c", "d", "e"}) {
    const std::vector<v1::Lease> leases = Claim(host);
    ASSERT_THAT(leases, SizeIs(1));
    EXPECT_EQ(Outcome(leases[0], "waits_for_runner: true"), v1::WRITE_OUTCOME_STORED);
    Pass(6);
  }
}

TEST_F(HostingTest, AShareThatIsLeftLyingGoesToAnotherHost) {
  Claim("dead");
  OpenMatches(2);
  EXPECT_THAT(Claim("a"), SizeIs(1));
  Pass(3);
  EXPECT_THAT(Claim("a"), SizeIs(1));
}

TEST_F(HostingTest, AClaimWaitsForAMatchButNotForEver) {
  const auto empty = SUBMIT(second_, ClaimMatches, "host_id: 'a' address: 'a:1' wait_ms: 9000");
  second_.Work();
  EXPECT_FALSE(empty->has_value());
  Pass(1);
  EXPECT_THAT(empty->value()->matches(), IsEmpty());

  const auto full = SUBMIT(second_, ClaimMatches, "host_id: 'a' address: 'a:1' wait_ms: 1000");
  second_.Work();
  OpenMatches(1);
  second_.Poll();
  EXPECT_THAT(full->value()->matches(), SizeIs(1));
}

TEST_F(HostingTest, AClaimWhoseReplyWasLostIsGivenAgain) {
  OpenMatches(1);
  const uint64_t fence = Claim("a").at(0).fence();
  held_.clear();
  EXPECT_EQ(Claim("a").at(0).fence(), fence);
}

TEST_F(HostingTest, ATakeoverGetsTheStoredTicksAndFencesOffTheOldHost) {
  OpenMatches(1);
  const v1::Lease old = Claim("a").at(0);
  EXPECT_EQ(Outcome(old, "tick { tick: 0 chains: 'w' }"), v1::WRITE_OUTCOME_STORED);
  EXPECT_EQ(Outcome(old, "tick { tick: 0 chains: 'w' }"), v1::WRITE_OUTCOME_STORED);
  Pass(4);
  EXPECT_THAT(Claim("b"), IsEmpty());
  Pass(1);
  const v1::Lease taken = Claim("b").at(0);
  EXPECT_EQ(Outcome(old, "tick { tick: 1 }"), v1::WRITE_OUTCOME_FENCED);
  EXPECT_EQ(Outcome(old, kLastWrite), v1::WRITE_OUTCOME_FENCED);
  const auto stored = CALL(first_, ListTicks, absl::StrCat("lease ", TextOf(taken)));
  ASSERT_THAT(stored->ticks(), SizeIs(1));
  EXPECT_THAT(stored->ticks(0).chains(), ElementsAre("w"));
}

TEST_F(HostingTest, AFloodOfRenewalsCommitsOnceASecondAndKeepsTheLease) {
  OpenMatches(1);
  const v1::Lease lease = Claim("a").at(0);
  const int before = second_.tick_store.committed;
  for (int call = 0; call < 600; ++call) {
    clock_ += absl::Milliseconds(10);
    ASSERT_EQ(Outcome(lease), v1::WRITE_OUTCOME_STORED);
  }
  EXPECT_EQ(second_.tick_store.committed - before, 6);
  EXPECT_EQ(store_->ListLeases()->at(0).expires_at, clock_ + kLeaseLength);
}

TEST_F(HostingTest, HostsKeepTheirMatchesThroughAnAbsenceOfTheRegistry) {
  OpenMatches(1);
  const v1::Lease lease = Claim("a").at(0);
  clock_ += absl::Seconds(30);
  EXPECT_THAT(Claim("b"), IsEmpty());
  EXPECT_EQ(Outcome(lease, "tick {}"), v1::WRITE_OUTCOME_STORED);
}

TEST_F(HostingTest, AClockSetBackDoesNotKeepADeadHostsLeaseAlive) {
  OpenMatches(1);
  Claim("dead");
  clock_ -= absl::Hours(1);
  Pass(5);
  EXPECT_THAT(Claim("b"), SizeIs(1));
}

TEST_F(HostingTest, HandingBackIsImmediateAndNeverCountsAsACrash) {
  OpenMatches(1);
  for (const char* host : {"a", "b", "c", "d", "e"}) {
    const std::string request =
        absl::StrCat("leaving: true host_id: '", host, "' leases ", TextOf(Claim(host).at(0)));
    ASSERT_THAT(CALL(second_, ReleaseMatches, request), IsOk());
    EXPECT_THAT(Claim(host), IsEmpty());
  }
}

TEST_F(HostingTest, TheLastTickScoresOnceAndOpensTheNextRound) {
  OpenMatches(1);
  const v1::Lease lease = Claim("a").at(0);
  second_.store.commits = FaultyStore::Commits::kFail;
  EXPECT_THAT(Store(lease, kLastWrite), IsRefusal("database_unavailable"));
  EXPECT_EQ(store_->ListLeases()->at(0).stored_ticks, 0);
  second_.store.commits = FaultyStore::Commits::kSucceedUnheard;
  EXPECT_THAT(Store(lease, kLastWrite), IsRefusal("database_unavailable"));
  second_.store.commits = FaultyStore::Commits::kSucceed;
  EXPECT_EQ(Outcome(lease, kLastWrite), v1::WRITE_OUTCOME_STORED);

  EXPECT_EQ(first_.Show("p0").points(), 3);
  EXPECT_EQ(CALL(first_, GetReplay, "offset: 4").value().data(), "replay");
  EXPECT_EQ(Claim("a").at(0).match(), 2);
}

TEST_F(HostingTest, ClosingAMatchLocksNoOtherLease) {
  OpenMatches(5);
  const std::vector<v1::Lease> leases = Claim("a");
  // Its first call records that it has started.
  second_.Show("p0");
  second_.store.leases_locked = 0;
  EXPECT_EQ(Outcome(leases.at(3), kLastWrite), v1::WRITE_OUTCOME_STORED);
  EXPECT_EQ(Outcome(leases.at(1), kLastWrite), v1::WRITE_OUTCOME_STORED);
  ASSERT_THAT(CALL(second_, VoidMatch, "match: 1"), IsOk());
  EXPECT_EQ(second_.store.leases_locked, 3);
  EXPECT_THAT(store_->ListLeases().value(), SizeIs(2));
}

TEST_F(HostingTest, TheLatestReplayAndTheRunningMatchesFollowTheOrderOfTheEnds) {
  OpenMatches(4);
  const std::vector<v1::Lease> leases = Claim("a");
  for (const int index : {3, 0}) ASSERT_THAT(Store(leases.at(index), kLastWrite), IsOk());
  EXPECT_EQ(CALL(first_, GetReplay, "").value().match(), 1);
  EXPECT_EQ(CALL(first_, ListMatches, "state: MATCH_STATE_RUNNING").value().matches_size(), 2);
  ASSERT_THAT(CALL(first_, VoidMatch, "match: 1"), IsOk());
  EXPECT_EQ(CALL(first_, GetReplay, "").value().match(), 4);
}

TEST_F(HostingTest, AVoidedScoreIsCountedByOtherReplicasAndAfterARestart) {
  OpenMatches(1);
  ASSERT_THAT(Store(Claim("a").at(0), kLastWrite), IsOk());
  EXPECT_EQ(first_.Show("p0").matches(), 1);
  ASSERT_THAT(CALL(second_, VoidMatch, "match: 1"), IsOk());
  EXPECT_EQ(first_.Show("p0").matches(), 0);
  EXPECT_EQ(StartReplica().Show("p0").matches(), 0);
}

TEST_F(HostingTest, AResultThatMakesNoSenseVoidsTheMatch) {
  OpenMatches(1);
  EXPECT_EQ(Outcome(Claim("a").at(0), "tick {} result { ticks: 1 }"), v1::WRITE_OUTCOME_VOIDED);
  EXPECT_THAT(EventsOf(v1::Event::kMatchVoided), SizeIs(1));
}

TEST_F(HostingTest, AVoidedMatchStoresNothingMore) {
  OpenMatches(1);
  const v1::Lease lease = Claim("a").at(0);
  ASSERT_THAT(CALL(first_, VoidMatch, "match: 1 reason: 'test'"), IsOk());
  EXPECT_EQ(Outcome(lease, "tick {}"), v1::WRITE_OUTCOME_VOIDED);
  EXPECT_EQ(Outcome(lease, kLastWrite), v1::WRITE_OUTCOME_VOIDED);
  EXPECT_THAT(CALL(first_, GetReplay, "match: 1"), IsRefusal("no_replay", "voided"));
}

TEST_F(HostingTest, AMatchWhoseTicksTheDatabaseLostIsVoided) {
  OpenMatches(1);
  EXPECT_EQ(Outcome(Claim("a").at(0), "tick { tick: 5 }"), v1::WRITE_OUTCOME_VOIDED);
  Pass(2);
  EXPECT_THAT(EventsOf(v1::Event::kMatchVoided).at(0).match_voided().reason(), HasSubstr("lost"));
}

TEST_F(HostingTest, AHostLearnsOfAResetTokenAndOfALapseThatNoHeartbeatRecorded) {
  OpenMatches(1);
  const v1::Lease lease = Claim("a").at(0);
  const v1::MatchAccess first = Store(lease)->access();
  EXPECT_THAT(first.watcher_token_hashes(), Contains(AsString(*HashToken(TokenOf("admin")))));
  const std::string known = absl::StrCat("access_revision: ", first.revision());
  EXPECT_FALSE(Store(lease, known)->has_access());

  ASSERT_THAT(CALL(first_, ResetToken, absl::StrCat("player: 'p1' token: '", TokenOf("new"), "'")),
              IsOk());
  EXPECT_EQ(Store(lease, known)->access().seat_token_hashes(1),
            AsString(*HashToken(TokenOf("new"))));

  ASSERT_THAT(CALL(first_, CheckIn, "nonce: 0", "p0"), IsOk());
  Pass(100);
  EXPECT_THAT(Store(lease, known)->access().removed_seats(), ElementsAre(1));
}

TEST_F(HostingTest, OnlyTheMatchThatBringsDownItsHostsIsVoided) {
  OpenMatches(3);
  ASSERT_THAT(CALL(first_, HoldRounds, "paused: true"), IsOk());
  int crashes = 0;
  Pass(60, [&] {
    const std::string host = absl::StrCat("host", crashes);
    Claim(host);
    const std::vector<v1::Lease>& held = held_[host];
    if (std::ranges::count(held, 2U, &v1::Lease::match) > 0) {
      ++crashes;
      return;
    }
    for (const v1::Lease& lease : held) Store(lease, "tick {}").IgnoreError();
  });
  EXPECT_EQ(crashes, 3);
  const std::vector<v1::Event> voided = EventsOf(v1::Event::kMatchVoided);
  ASSERT_THAT(voided, SizeIs(1));
  EXPECT_EQ(voided[0].match_voided().match(), 2);
}

TEST_F(HostingTest, MatchesAreListedNewestFirstWithTheirHosts) {
  OpenMatches(3);
  ASSERT_EQ(Outcome(Claim("a").at(0), kLastWrite), v1::WRITE_OUTCOME_STORED);
  const auto page = CALL(first_, ListMatches, "page_size: 2");
  ASSERT_THAT(page->matches(), SizeIs(2));
  EXPECT_EQ(page->matches(0).number(), 3);
  EXPECT_EQ(page->matches(0).address(), "a:1");
  const auto last =
      CALL(first_, ListMatches, absl::StrCat("page_token: '", page->next_page_token(), "'"));
  ASSERT_THAT(last->matches(), SizeIs(1));
  EXPECT_EQ(last->matches(0).awards(0).points(), 3);
  EXPECT_THAT(CALL(first_, ListMatches, "match: 2 state: MATCH_STATE_SCORED")->matches(),
              IsEmpty());
}

TEST_F(HostingTest, PruningDeletesTheReplay) {
  OpenMatches(1);
  ASSERT_EQ(Outcome(Claim("a").at(0), kLastWrite), v1::WRITE_OUTCOME_STORED);
  Pass(2);
  EXPECT_EQ(CALL(first_, PruneReplays, absl::StrCat("before: ", kStart + 1)).value().pruned(), 1);
  EXPECT_THAT(CALL(first_, GetReplay, "match: 1"), IsRefusal("no_replay", "pruned"));
  EXPECT_TRUE(absl::IsNotFound(store_->ReadPart({1, 1}, MatchPart::kReplay, 0, 1).status()));
}

}  // namespace
}  // namespace darkforest::registry
