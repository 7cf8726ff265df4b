#include <string>

#include "gtest/gtest.h"
#include "services/registry/rules/drand.h"
#include "tests/support/status_matchers.h"
#include "tests/tools/audit/history.h"

namespace darkforest::audit {
namespace {

TEST(SequencerSources, ListsTheValuesThatDecidedARollAndCountsRoundsPassedOver) {
  // Round N comes out at 1000 + N.
  v1::DrandChain chain;
  chain.set_genesis_time(1001);
  chain.set_period_seconds(1);
  chain.set_public_key(std::string(96, 'k'));
  chain.set_group_hash(std::string(32, 'g'));
  const auto value = [&chain](int round) {
    return registry::DrandValue(chain, round, std::string(48, static_cast<char>(round)));
  };
  registry::TestSeason game("check_in { sequencer: true }");
  game.Enter({"alice", "bob", "carol"});
  const auto ask = [&](int64_t now, const std::string& name, int round) {
    return game.Send(now, name, game.Loaded(name, 3, *FromBytes(value(round).value())));
  };
  ASSERT_THAT(SetRandom(game.At(1001), value(1)), IsOk());
  ASSERT_THAT(ask(1001, "alice", 2), IsOk());
  ASSERT_THAT(ask(1001, "bob", 2), IsOk());
  ASSERT_THAT(SetRandom(game.At(1002), value(2)), IsOk());
  ASSERT_THAT(ask(1002, "carol", 4), IsOk());
  ASSERT_THAT(SetRandom(game.At(1004), value(4)), IsOk());

  const auto report = Audit(History(game, {}).Export());
  ASSERT_THAT(report, IsOk());
  ASSERT_EQ(report->sequencer_sources_size(), 1);
  const v1::SequencerSource& source = report->sequencer_sources(0);
  EXPECT_EQ(source.rolls(), 3);
  EXPECT_EQ(source.rolls_past_a_round(), 1);
  ASSERT_EQ(source.unproved_values_size(), 2);
  EXPECT_EQ(source.unproved_values(1).value(), value(4).value());
}

}  // namespace
}  // namespace darkforest::audit
