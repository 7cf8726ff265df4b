#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"
#include "tests/services/registry/rules/naive_season.h"

namespace darkforest::registry {
namespace {

// Short enough that deadlines often fall in the same second as each other and as calls.
std::string DrawSettings(Random& random) {
  const char* mode = random.Below(3) == 0 ? "MODE_FOREVER" : "MODE_LAST_STANDING";
  std::string settings =
      absl::StrCat("start: 10 mode: ", mode, " check_in { outage_after_seconds: 5");
  absl::StrAppend(&settings, " interval_seconds: ", 5 + random.Below(30));
  absl::StrAppend(&settings, " grace_seconds: ", random.Below(4) * 4);
  absl::StrAppend(&settings, " early_cap_seconds: ", 10 + random.Below(60));
  absl::StrAppend(&settings, " outcome_unit_seconds: ", random.Below(4));
  return settings + " outcome_range: 6 }";
}

std::string NameNumbered(uint32_t number) { return absl::StrCat("p", number); }

v1::CheckInRequest DrawCheckIn(const Season& season, PlayerNumber player, Random& random) {
  v1::CheckInRequest request;
  request.set_nonce(season.roster()[player].nonce);
  request.set_entropy(AsString(random.NextBytes32()));
  return request;
}

void ExpectSameAsTwin(const Season& season, const NaiveSeason& twin) {
  EXPECT_EQ(season.facts().ended_at(), twin.ended_at());
  EXPECT_EQ(season.facts().winner(), twin.winner());
  for (uint32_t number = 1; number <= twin.players().size(); ++number) {
    const Player& player = season.roster()[PlayerNumber(number)];
    const NaiveSeason::Entry& naive = twin.players()[number - 1];
    EXPECT_EQ(player.out_at.value(), naive.out_at) << number;
    EXPECT_EQ(player.out_cause, naive.cause) << number;
    if (player.active() && !season.ended()) {
      EXPECT_EQ(player.deadline.value(), naive.deadline) << number;
    }
  }
}

TEST(Property, TheLazySeasonAgreesWithATwinThatWalksEverySecond) {
  for (uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    Random random(SeedFromNumber(seed));
    CheckedSeason game(DrawSettings(random));
    NaiveSeason twin(game.season().settings());
    int64_t now = 1;
    for (int step = 0; step < 150; ++step) {
      twin.WalkTo(now += random.Below(3));
      const uint32_t players = twin.players().size();
      const uint32_t action = random.Below(100);
      if (players == 0 || now < 8 || action < 5) {
        EXPECT_EQ(ReasonOf(game.Join(now, NameNumbered(players + 1)).status()), twin.Register());
        continue;
      }
      const PlayerNumber player(1 + random.Below(players));
      if (action < 75) {
        const auto result =
            CheckIn(game.At(now), player, DrawCheckIn(game.season(), player, random));
        const int32_t outcome = result.ok() ? result->rolled->checked_in().outcome() : 0;
        EXPECT_EQ(ReasonOf(result.status()), twin.CheckIn(player.value(), outcome));
        ExpectSameAsTwin(game.season(), twin);
      } else if (action < 77) {
        // The twin knows the game, and not the referee's work after its end.
        game.At(now).Settle();
        if (!game.season().ended()) game.Ban(now, NameNumbered(player.value())).IgnoreError();
        twin.Ban(player.value());
      } else if (action < 80 && now >= 10) {
        const int64_t gap = 6 + random.Below(50);
        game.At(now + gap).CreditOutage(absl::FromUnixSeconds(now));
        twin.Sleep(gap);
        now += gap;
      } else if (action < 90) {
        game.At(now).Settle(random.Below(3));
      }
    }
    twin.WalkTo(now + 1000);
    game.At(now + 1000).Settle();
    ExpectSameAsTwin(game.season(), twin);
  }
}

// One call of any kind, which may well be refused.
void MakeRandomCall(TestSeason& game, int64_t& now, Random& random) {
  const Season& season = game.season();
  const PlayerNumber player(1 + random.Below(season.roster().size()));
  const uint32_t action = random.Below(100);
  const int64_t gap = 6 + random.Below(30);
  absl::Status status;
  if (action < 45) {
    game.At(now).Settle();
    status = CheckIn(game.At(now), player, DrawCheckIn(season, player, random)).status();
  } else if (action < 75) {
    status = game.Speak(now).status();
  } else if (action < 80) {
    status = game.Join(now, NameNumbered(season.roster().size() + 1)).status();
  } else if (action < 84) {
    status = OpenRound(game.At(now), {{player}});
  } else if (action < 88) {
    status = game.Score(now, season.matches().size(), {random.Below(3)});
  } else if (action < 89) {
    status = game.Ban(now, NameNumbered(player.value()));
  } else if (action < 91) {
    status = game.Extend(now, gap);
  } else if (action < 94) {
    status = game.Update(now, absl::StrCat("check_in { sequencer: ", random.Below(4) > 0,
                                           " outage_credit: ", random.Below(6) > 0, " }"));
  } else if (action < 96) {
    game.At(now + gap).CreditOutage(absl::FromUnixSeconds(now));
    now += gap;
  } else if (action < 97) {
    game.At(now).Settle();
    game.At(now).RecordRestore(/*rewound=*/false);
    game.At(now).RecordRestart(/*voids_matches=*/false);
  } else if (action < 98) {
    game.At(now).Settle();
    game.At(now).RecordRestart(/*voids_matches=*/true);
  } else {
    now += gap;
  }
  status.IgnoreError();
}

// How a season with a sequencer, outages, restores and matches turns out for its players.
std::vector<std::string> PlayOut(uint64_t seed, bool with_heartbeats) {
  Random random(SeedFromNumber(seed));
  const uint32_t version = 1 + seed % kRulesVersion;
  CheckedSeason game(DrawSettings(random), version);
  game.Enter({"p1", "p2", "p3", "p4", "p5", "p6"});
  const char* const sequenced =
      version == 1 ? kSequenced : "check_in { sequencer: true grace_seconds: 10 }";
  EXPECT_THAT(game.Update(2, sequenced), IsOk());
  int64_t now = 2;
  for (int step = 0; step < 150; ++step) {
    now += random.Below(2);
    if (with_heartbeats) game.At(now).Settle(step % 4);
    MakeRandomCall(game, now, random);
  }
  std::vector<std::string> players;
  for (const PlayerNumber number : game.season().roster().numbers()) {
    players.push_back(game.Show(now, NameNumbered(number.value())).SerializeAsString());
  }
  return players;
}

TEST(Property, AnyHistoryPassesTheAuditAndHeartbeatsChangeNoResult) {
  for (uint64_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    EXPECT_EQ(PlayOut(seed, /*with_heartbeats=*/false), PlayOut(seed, /*with_heartbeats=*/true));
  }
}

}  // namespace
}  // namespace darkforest::registry
