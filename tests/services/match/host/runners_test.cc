#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "services/match/replay/replay.h"
#include "tests/services/match/host/host_fixture.h"

namespace darkforest::host {
namespace {

using ::testing::Contains;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

// A runner that renews its lease, and takes and answers everything unless it is told not to.
struct Runner : FakeStream<v1::RunMatchesRequest, v1::RunMatchesResponse> {
  explicit Runner(FakeScheduler& scheduler)
      : FakeStream(scheduler, HashOf("runner")), renew(scheduler.NewAlarm([this, &scheduler] {
          Say({});
          renew->SetAt(scheduler.Now() + absl::Seconds(1));
        })) {
    renew->SetAt(scheduler.Now());
    on_heard = [this](const v1::RunMatchesResponse& message) { Hear(message); };
  }

  void Hear(const v1::RunMatchesResponse& message) {
    v1::RunMatchesRequest reply;
    for (const v1::MatchOffer& offer : message.offers()) {
      story.push_back(absl::StrCat("offer ", offer.offer()));
      if (takes) reply.add_take(offer.offer());
    }
    for (const auto& grant : message.granted())
      story.push_back(absl::StrCat("grant ", grant.offer()));
    for (const v1::MatchNews& news : message.news()) Hear(news, reply);
    for (const uint64_t offer : message.withdrawn())
      story.push_back(absl::StrCat("withdrawn ", offer));
    if (reply.ByteSizeLong() > 0) Say(reply);
  }

  void Hear(const v1::MatchNews& news, v1::RunMatchesRequest& reply) {
    const auto see = [&](uint32_t seat, v1::View view) {
      view.clear_answer_within_ms();
      if (seat == 0) views_of_first_seat.push_back(view.ShortDebugString());
    };
    if (!news.history().empty()) story.emplace_back("history");
    for (const v1::SeatHistory& history : news.history()) {
      for (const v1::View& view : history.history().views()) see(history.seat(), view);
    }
    for (const auto& ending : news.endings())
      story.push_back(absl::StrCat("ending ", ending.seat()));
    if (news.views().empty()) return;
    see(news.seats(0), news.views(0));
    const uint32_t tick = news.views(0).tick();
    story.push_back(absl::StrCat("tick ", tick, " for ", absl::StrJoin(news.seats(), ",")));
    if (tick >= answers_until) return;
    v1::MatchAnswers& answers = *reply.add_answers();
    answers.set_offer(news.offer());
    answers.set_tick(tick);
    for (int i = 0; i < news.views_size(); ++i) answers.add_chains(tick % 2 == 0 ? "tu" : "td");
  }

  void Tell(const std::string& request) { Say(TextProto<v1::RunMatchesRequest>(request)); }

  std::unique_ptr<Alarm> renew;
  bool takes = true;
  uint32_t answers_until = UINT32_MAX;
  std::vector<std::string> story;
  std::vector<std::string> views_of_first_seat;
};

class Runners : public HostFixture {
 protected:
  // A runner's alarm must go before the scheduler, whose tasks may keep the runner.
  ~Runners() override {
    for (const std::shared_ptr<Runner>& runner : runners_) runner->renew.reset();
  }

  // Lets no time pass.
  Runner& Connect(uint32_t answers_until = UINT32_MAX) {
    const auto& runner = runners_.emplace_back(std::make_shared<Runner>(scheduler_));
    runner->answers_until = answers_until;
    host_->RunMatches(runner);
    return *runner;
  }

  std::vector<std::shared_ptr<Runner>> runners_;
};

constexpr char kLockstep[] = "lockstep: true ticks: 200";

TEST_F(Runners, ARunnerPlaysAMatchToItsEnd) {
  Runner& runner = Connect();
  const Row& row = Open("lockstep: true ticks: 2", {"sub1", "sub2"}, {"wanderer"});
  EXPECT_THAT(runner.story, ElementsAre("offer 1", "grant 1", "tick 0 for 0,1", "tick 1 for 0,1",
                                        "ending 0", "ending 1", "withdrawn 1"));
  const v1::MatchOffer& offer = runner.heard.at(0).offers(0);
  EXPECT_EQ(offer.limits().tick_cpu_ms(), 50);
  EXPECT_EQ(offer.seats(1).id().SerializeAsString(),
            TextProto<v1::VersionId>("season: 1 player: 2 version: 3 hash: 'hash of sub2'")
                .SerializeAsString());
  EXPECT_THAT(row.ticks.at(1).seats(), UnorderedElementsAre(0, 1, 2));
  EXPECT_EQ(DecodeReplay(row.replay).value().header.seats(1).version(), 3);
}

TEST_F(Runners, OnlyTheFirstToTakeAnOfferGetsIt) {
  Runner& first = Connect(0);
  Runner& second = Connect(0);
  const Row& row = Open(kLockstep, {"sub"});
  second.Tell("answers { offer: 1 chains: 'w' } release: 1");
  Run(kMoment);
  EXPECT_THAT(first.story, ElementsAre("offer 1", "grant 1", "tick 0 for 0"));
  EXPECT_THAT(second.story, testing::AllOf(Contains("withdrawn 1"), Not(Contains("grant 1"))));
  EXPECT_THAT(row.ticks, IsEmpty());
}

TEST_F(Runners, ASubmittedSeatCannotBeJoined) {
  Open("", {"sub"});
  EXPECT_THAT(Join("sub").status, Optional(IsRefusal("not_seated")));
}

TEST_F(Runners, ATickWaitsForARunnerAndKeepsItsLeaseAndItsPlayers) {
  const Row& row = Open("order: ORDER_SHUFFLED", {"sub", "ann"});
  Bot& ann = Dial("ann");
  AlwaysAnswer(ann, "tl");
  Run(absl::Minutes(5));
  EXPECT_THAT(row.ticks, IsEmpty());
  EXPECT_THAT(Story(ann), ElementsAre("seated", "view 0"));
  EXPECT_TRUE(ann.open());
  EXPECT_LE(scheduler_.Now() - row.renewed_at, absl::Seconds(2));
  EXPECT_FALSE(registry_.store_calls.front().writes(0).waits_for_runner());
  EXPECT_TRUE(registry_.store_calls.back().writes(0).waits_for_runner());
  EXPECT_EQ(monitor_.holdings.matches_without_runner, 1);
  EXPECT_EQ(monitor_.holdings.absent_seats, 0);

  Connect();
  Run(1.5 * kTick);
  ASSERT_THAT(row.ticks, SizeIs(2));
  EXPECT_THAT(row.ticks[0].chains(), UnorderedElementsAre("tu", "tl"));
  EXPECT_EQ(monitor_.holdings.matches_without_runner, 0);
}

TEST_F(Runners, ALateRunnerGivesAConnectedBotNoMoreTime) {
  Runner& runner = Connect(0);
  for (const char* const settings : {"lockstep: true", "order: ORDER_SHUFFLED"}) {
    const Row& row = Open(settings, {"sub", "ann"});
    const size_t match = registry_.rows.size();
    Bot& ann = Join("ann", absl::StrCat("match: ", match));
    Run(kTick);
    SendChain(ann, 0, "tl");
    Run(kTick);
    EXPECT_EQ(ann.heard.back().refused().kind(), v1::VERDICT_KIND_LATE);
    EXPECT_GE(monitor_.holdings.matches_with_late_runner, 1);
    runner.Tell(absl::StrCat("answers { offer: ", match, " chains: 'tu' }"));
    Run(kMoment);
    EXPECT_THAT(row.ticks.at(0).chains(), ElementsAre("tu"));
  }
}

TEST_F(Runners, AMatchThatWaitsHoldsUpNoOtherInItsSlot) {
  const Row& waiting = Open("", {"sub", "cat"});
  const Row& other = Open();
  Run(kWaitToJoin + 5.5 * kTick);
  EXPECT_THAT(waiting.ticks, IsEmpty());
  EXPECT_THAT(other.ticks, SizeIs(testing::Ge(4)));

  Connect();
  Run(3 * kTick);
  registry_.store_calls.clear();
  Run(kTick);
  ASSERT_THAT(registry_.store_calls, SizeIs(1));
  EXPECT_EQ(registry_.store_calls[0].writes_size(), 2);
}

TEST_F(Runners, ARunnerHearsNothingOfATickUntilItIsStored) {
  Runner& runner = Connect(0);
  const Row& row = Open(kLockstep, {"sub1", "sub2", "sub3"});
  registry_.takes = kTick;
  runner.Tell(R"(answers { offer: 1 chains: ['', 'w;w\377', 'tu'] })");
  Run(kTick - kMoment);
  EXPECT_EQ(runner.story.back(), "tick 0 for 0,1,2");
  Run(2 * kMoment);
  EXPECT_THAT(runner.story,
              ElementsAre("offer 1", "grant 1", "tick 0 for 0,1,2", "tick 1 for 0,1,2"));
  EXPECT_THAT(row.ticks.at(0).seats(), ElementsAre(2));
  EXPECT_EQ(row.ticks.at(0).refusals(0).invalid(), 1);
}

TEST_F(Runners, AnswersThatFitNoViewsEndTheStream) {
  Open(kLockstep, {"sub1", "sub2"});
  int offer = 0;
  for (const char* const answers : {"chains: 'tu'", "tick: 1 chains: ['tu', 'tu']"}) {
    Runner& runner = Connect(0);
    Run(kMoment);
    runner.Tell(absl::StrCat("answers { offer: ", ++offer, " ", answers, " }"));
    Run(kMoment);
    EXPECT_THAT(runner.status, Optional(IsRefusal("invalid_answers")));
  }
}

TEST_F(Runners, WhoeverTakesOverGetsEveryEarlierViewAndNoTickIsMissed) {
  Runner& silent = Connect(70);
  const Row& row = Open(kLockstep, {"sub1", "sub2"});
  Runner& killed = Connect(140);
  silent.renew->Cancel();
  Run(kRunnerLease + kMoment);
  EXPECT_THAT(silent.status, Optional(IsRefusal("lease_lost")));
  EXPECT_THAT(row.ticks, SizeIs(140));
  Runner& tired = Connect(150);
  killed.HangUp();
  Run(kMoment);
  tired.takes = false;
  tired.Tell("release: 3");
  Connect(160);
  Run(kMoment);
  EXPECT_THAT(row.ticks, SizeIs(160));
  Crash();
  const Runner& last = Connect();
  Run(kTick);

  ASSERT_THAT(row.ticks, SizeIs(200));
  for (const v1::StoredTick& tick : row.ticks) EXPECT_THAT(tick.seats(), SizeIs(2));
  std::vector<std::string> views = last.views_of_first_seat;
  ASSERT_THAT(views, SizeIs(200));
  views.resize(71);
  EXPECT_EQ(views, silent.views_of_first_seat);
}

TEST_F(Runners, AMatchThatIsHandedBackAgainAndAgainIsLeftToLapse) {
  Runner& runner = Connect(0);
  const Row& row = Open(kLockstep, {"sub"});
  for (int offer = 1; offer <= kMostHandBacks; ++offer) {
    runner.Tell(absl::StrCat("release: ", offer));
    Run(absl::Seconds(2));
  }
  EXPECT_THAT(monitor_.warnings, ElementsAre(testing::HasSubstr("keep handing it back")));
  // That would make the registry forget the claims that have lapsed.
  for (const v1::StoreTicksRequest& call : registry_.store_calls) {
    EXPECT_FALSE(call.writes(0).waits_for_runner());
  }
  const absl::Time renewed_at = row.renewed_at;
  Run(absl::Seconds(10));
  EXPECT_EQ(row.renewed_at, renewed_at);
  EXPECT_THAT(registry_.last_claim.held(), IsEmpty());
}

TEST_F(Runners, NeitherRunnersThatGoNorHandBacksAtDifferentTicksMakeAMatchLapse) {
  const Row& row = Open(kLockstep, {"sub"});
  for (int tick = 0; tick < 2 * kMostHandBacks; ++tick) {
    Runner& runner = Connect(tick);
    Run(kMoment);
    runner.takes = false;
    runner.Tell(absl::StrCat("release: ", tick + 1));
    Run(kMoment);
  }
  for (int death = 0; death < 2 * kMostHandBacks; ++death) {
    Runner& runner = Connect(0);
    Run(absl::Seconds(1));
    runner.HangUp();
  }
  Connect();
  Run(kTick);
  EXPECT_THAT(row.ticks, SizeIs(200));
}

TEST_F(Runners, AnswersOutliveTheRunnerThatGaveThem) {
  Runner& first = Connect();
  const Row& row = Open("", {"sub"});
  first.HangUp();
  const Runner& second = Connect();
  Run(kTick);
  EXPECT_THAT(row.ticks.at(0).chains(), ElementsAre("tu"));
  EXPECT_THAT(second.story, ElementsAre("offer 2", "grant 2", "history", "tick 1 for 0"));
}

TEST_F(Runners, HistoryGoesNoFasterThanTheRunnerReads) {
  Runner& first = Connect(999);
  const Row& row = Open("lockstep: true ticks: 1000", {"sub"});
  first.HangUp();
  Runner& second = Connect();
  second.StopReading();
  const int jobs = scheduler_.jobs_run_aside;
  Run(kTick);
  EXPECT_EQ(scheduler_.jobs_run_aside, jobs + 1);
  second.ResumeReading();
  Run(kMoment);
  EXPECT_THAT(row.ticks, SizeIs(1000));
}

TEST_F(Runners, ARunnerThatNeverReadsIsDropped) {
  Runner& runner = Connect();
  runner.StopReading();
  Open(kLockstep, {"sub"});
  Run(kRunnerMayNotRead + 2 * kTick);
  EXPECT_THAT(runner.heard, SizeIs(2));
  EXPECT_THAT(runner.status, Optional(IsRefusal("slow_reader")));
}

TEST_F(Runners, ATickDoesNotWaitForARunnerWhoseSeatsAreAllRemoved) {
  Row& row = Open("", {"sub", "ann"});
  Runner& runner = Connect(0);
  Run(kWaitToJoin + 2 * kTick);
  Change(row).add_removed_seats(0);
  Run(4 * kTick);
  EXPECT_THAT(row.ticks.at(0).removed_seats(), ElementsAre(0));
  EXPECT_THAT(row.ticks, SizeIs(testing::Ge(2)));
  EXPECT_THAT(runner.story,
              ElementsAre("offer 1", "grant 1", "tick 0 for 0", "ending 0", "withdrawn 1"));
}

TEST_F(Runners, ASeatThatDiesWhileOnOfferEndsAtOnce) {
  Runner& first = Connect();
  Row& row = Open("", {"sub1", "sub2"});
  Run(kTick);
  first.HangUp();
  Change(row).add_removed_seats(1);
  // A caller makes the host fetch the access at once.
  Watch("spectator");
  Run(kTick);
  const Runner& second = Connect(0);
  Run(kMoment);
  EXPECT_THAT(second.story,
              ElementsAre("offer 2", "grant 2", "ending 1", "history", "tick 2 for 0"));
}

TEST_F(Runners, AWaitingMatchCanBeVoided) {
  const Runner& runner = Connect(0);
  Open(kLockstep, {"sub"}).voided = true;
  Run(3 * kTick);
  EXPECT_EQ(runner.story.back(), "withdrawn 1");
}

TEST_F(Runners, AHostThatLeavesDoesNotWaitForARunner) {
  const Row& row = Open(kLockstep, {"sub"});
  bool left = false;
  host_->Leave([&] { left = true; });
  Run(2 * kMoment);
  EXPECT_TRUE(left);
  EXPECT_THAT(row.holder, IsEmpty());
}

TEST_F(Runners, AMatchThatCannotBeStoredIsTakenFromItsRunnerUntilItCan) {
  Runner& runner = Connect(0);
  const Row& row = Open(kLockstep, {"sub"});
  registry_.away = true;
  runner.Tell("answers { offer: 1 chains: 'tu' }");
  Run(kSendAwayAfter + kTick);
  EXPECT_EQ(runner.story.back(), "withdrawn 1");
  registry_.away = false;
  runner.answers_until = UINT32_MAX;
  Run(kTick);
  EXPECT_THAT(row.ticks, SizeIs(200));
}

TEST_F(Runners, ThePlayersOfAWaitingMatchLookElsewhereIfTheRegistryIsAway) {
  const Row& row = Open(kLockstep, {"sub", "ann"});
  const Bot& ann = Join("ann");
  registry_.away = true;
  Run(kSendAwayAfter + 3 * kTick);
  EXPECT_THAT(ann.status, Optional(IsRefusal("registry_away")));
  registry_.away = false;
  AlwaysAnswer(Join("ann"), "tl");
  Connect();
  Run(kTick);
  EXPECT_THAT(row.ticks, SizeIs(200));
}

TEST_F(Runners, LockstepMatchesShareCallsAndMessages) {
  constexpr int kMatches = 20;
  for (int match = 0; match < kMatches; ++match) Open(kLockstep, {"sub1", "sub2"});
  registry_.store_calls.clear();
  registry_.takes = absl::Milliseconds(1);
  const Runner& runner = Connect();
  Run(kTick);
  for (const Row& row : registry_.rows) EXPECT_THAT(row.ticks, SizeIs(200));
  EXPECT_THAT(registry_.store_calls, SizeIs(testing::Le(2 * 200 + kMatches)));
  EXPECT_THAT(runner.heard, SizeIs(testing::Le(2 * 200 + kMatches)));
}

TEST_F(Runners, TicksThatCloseDuringASlowCallShareTheNext) {
  Runner& runner = Connect(0);
  for (int match = 0; match < 4; ++match) Open(kLockstep, {"sub"});
  registry_.store_calls.clear();
  registry_.takes = 4 * kMoment;
  for (int offer = 1; offer <= 4; ++offer) {
    runner.Tell(absl::StrCat("answers { offer: ", offer, " chains: 'tu' }"));
    Run(kMoment);
  }
  Run(kMoment);
  ASSERT_THAT(registry_.store_calls, SizeIs(2));
  EXPECT_EQ(registry_.store_calls[1].writes_size(), 3);
}

TEST_F(Runners, ATickDoesNotWaitForOthersToBeStoredWith) {
  Runner& runner = Connect(0);
  for (int match = 0; match < 4; ++match) Open(kLockstep, {"sub"});
  runner.Tell("answers { offer: 1 chains: 'tu' }");
  Run(kMoment);
  EXPECT_THAT(registry_.rows[0].ticks, SizeIs(1));
}

}  // namespace
}  // namespace darkforest::host
