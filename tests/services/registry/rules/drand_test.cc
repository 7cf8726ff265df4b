#include "services/registry/rules/drand.h"

#include <string>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

v1::DrandChain ChainOf(int64_t genesis, uint32_t period, const char* key, const char* group,
                       const char* name) {
  v1::DrandChain chain;
  chain.set_genesis_time(genesis);
  chain.set_period_seconds(period);
  chain.set_public_key(FromHex(key).value());
  chain.set_group_hash(FromHex(group).value());
  chain.set_beacon_id(name);
  return chain;
}

// Quicknet's round 1000, as drand publishes it.
v1::RandomSet QuicknetRound() {
  return DrandValue(
      ChainOf(1'692'803'367, 3,
              "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c"
              "8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb"
              "5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a",
              "f477d5c89f21a17c863a7f937c6a6d15859414d2be09cd448d4279af331c5d3e", "quicknet"),
      1000,
      FromHex("b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b1957"
              "6350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39")
          .value());
}

TEST(Drand, GivesWhatDrandPublishes) {
  const v1::RandomSet random = QuicknetRound();
  EXPECT_EQ(random.source(),
            "drand:52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971");
  EXPECT_EQ(ToHex(random.value()),
            "fe290beca10872ef2fb164d2aa4442de4566183ec51c56ff3cd603d930e54fdd");
  EXPECT_EQ(random.published_at_ms(), (1'692'803'367 + 999 * 3) * int64_t{1000});
  EXPECT_THAT(CheckDrandClaim(random, 2), IsOk());

  EXPECT_EQ(DrandChainHash(ChainOf(
                1'595'431'050, 30,
                "868f005eb8e6e4ca0a47c8a77ceaa5309a47978a7c71bc5c"
                "ce96366b5d7a569937c529eeda66c7293784a9402801af31",
                "176f93498eac9ca337150b46d21dd58673ea4e3581185f869672e59fa4cb390a", "default")),
            "8990e7a9aaed2ffed73dbd7092123d6f289930540d7651336225dc172e51b2ce");
}

TEST(Drand, RefusesAValueWhosePartsDisagree) {
  const auto expect_refused = [](const char* words, void (*forge)(v1::RandomSet&)) {
    v1::RandomSet random = QuicknetRound();
    forge(random);
    for (const uint32_t version : {1, 2}) {
      EXPECT_THAT(CheckDrandClaim(random, version), IsRefusal("invalid_random", words));
    }
  };
  expect_refused("hash", [](v1::RandomSet& r) { r.mutable_drand_chain()->set_genesis_time(1); });
  expect_refused("hash", [](v1::RandomSet& r) { r.set_source("system"); });
  expect_refused("length", [](v1::RandomSet& r) { r = DrandValue(r.drand_chain(), 1, "0"); });
  expect_refused("SHA-256", [](v1::RandomSet& r) { r.set_value(std::string(32, 'x')); });
  expect_refused("time", [](v1::RandomSet& r) { r.set_round(999); });
  // Three seconds times this many rounds is a whole number of laps of 64-bit milliseconds.
  expect_refused("time", [](v1::RandomSet& r) { r.set_round(1000 + (uint64_t{1} << 61)); });
  expect_refused("lacks", [](v1::RandomSet& r) { r.clear_signature(); });
  expect_refused("no drand chain",
                 [](v1::RandomSet& r) { r.mutable_drand_chain()->clear_period_seconds(); });
}

TEST(Drand, OnlyTheFirstRulesTakeAValueWithoutItsChainAndSignature) {
  v1::RandomSet random = QuicknetRound();
  random.clear_signature();
  random.clear_drand_chain();
  EXPECT_THAT(CheckDrandClaim(random, 1), IsOk());
  EXPECT_THAT(CheckDrandClaim(random, 2), IsRefusal("invalid_random", "lacks"));
  random.set_source("DRAND quicknet");
  EXPECT_THAT(CheckDrandClaim(random, 2), IsRefusal("invalid_random", "lacks"));
  random.set_source("system");
  EXPECT_THAT(CheckDrandClaim(random, 2), IsOk());
}

TEST(Drand, ASeasonRefusesAnOldRoundDatedNow) {
  CheckedSeason game(kSequenced);
  v1::RandomSet random = QuicknetRound();
  random.set_published_at_ms(1'001'000);
  EXPECT_THAT(SetRandom(game.At(1001), random), IsRefusal("invalid_random", "round's time"));
}

}  // namespace
}  // namespace darkforest::registry
