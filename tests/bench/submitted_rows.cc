// Submitted bots by the clock, through both services, a runner and its sandboxes.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cpp/account.h"
#include "clients/cpp/registry_client.h"
#include "common/base/check.h"
#include "common/system/files.h"
#include "tests/bench/bench.h"
#include "tests/bench/child.h"
#include "tools/bot_files/bot_files.h"
#include "tools/organiser/season_template.h"

namespace darkforest::bench {
namespace {

// Like the bots with which Halite III was measured, it only skips its lines.
constexpr char kTrivialSubmission[] = R"(import os, sys
for line in sys.stdin.buffer:
    if line.startswith(b"view"):
        os.write(1, line.split(None, 2)[1] + b" tr\n")
)";

template <typename Condition>
void AwaitThat(const Condition& condition) {
  const absl::Time give_up = absl::Now() + absl::Minutes(10);
  for (; !condition(); absl::SleepFor(absl::Milliseconds(20))) DF_CHECK(absl::Now() < give_up);
}

// The shipped ladder, open to anyone from now.
v1::CreateSeasonRequest ShippedLadder() {
  v1::CreateSeasonRequest request;
  v1::SeasonSettings& settings = *request.mutable_settings() = LadderTemplate(absl::Now());
  settings.set_start(absl::ToUnixSeconds(absl::Now()));
  settings.set_registration(v1::REGISTRATION_OPEN);
  return request;
}

RegistryClient JoinAs(const RegistryClient& admin, const std::string& name) {
  v1::RegisterRequest request;
  request.set_name(name);
  const uint32_t season = admin.options().season;
  return WithToken(admin, season, Must(WithToken(admin, season, "").Register(request)).token());
}

RegistryClient AdminOf(const RegistryClient& registry, const v1::CreateSeasonRequest& request) {
  return WithToken(registry, Must(registry.CreateSeason(request)).season().id(), kAdminToken);
}

void SubmitTrivialBots(const RegistryClient& admin, int count) {
  v1::SubmitRequest request;
  *request.mutable_files() = Must(UnpackBot("bot.py", kTrivialSubmission, 1 << 20)).files;
  std::vector<RegistryClient> players;
  for (int number = 0; number < count; ++number) {
    Must(players.emplace_back(JoinAs(admin, absl::StrCat("bot ", number))).Submit(request));
  }
  for (const RegistryClient& player : players) {
    AwaitThat([&] { return Must(player.GetPlayer()).player().version() != 0; });
  }
}

// Another bot has had its first rounds, and the ladder waits for its pace.
Row MeasureFirstMatch(const Options& options, const RegistryClient& registry) {
  const RegistryClient admin = AdminOf(registry, ShippedLadder());
  SubmitTrivialBots(admin, 1);
  const std::string file = options.scratch / "submitted.py";
  Must(WriteFile(file, kTrivialSubmission));
  std::vector<double> seconds;
  for (int sample = 0; sample < options.samples(); ++sample) {
    const RegistryClient player = JoinAs(admin, absl::StrCat("author ", sample));
    const absl::Time began = absl::Now();
    const Child submit(
        options, {"/usr/bin/env", "DARKFOREST_TOKEN=" + player.options().token,
                  "XDG_CONFIG_HOME=" + options.scratch.string(), options.programs / "darkforest",
                  "submit", file, "--registry=" + registry.address()});
    AwaitThat([&] { return Must(player.GetPlayer()).player().matches() > 0; });
    seconds.push_back(SecondsSince(began));
  }
  Must(admin.EndSeason());
  return {"submit-to-rated", {{"seconds", Median(seconds)}}};
}

// Nobody moves or dies, so every bot plays every tick. A sample is a whole round.
Row MeasureSubmittedRounds(const Options& options, const RegistryClient& registry,
                           const Child& runner) {
  constexpr int kBots = 200;
  v1::CreateSeasonRequest ladder = ShippedLadder();
  v1::MatchSettings& matches = *ladder.mutable_settings()->mutable_matches();
  matches.MergeFrom(Harmless());
  matches.clear_per_hour();
  matches.set_round_break_ms(0);
  const RegistryClient admin = AdminOf(registry, ladder);
  v1::HoldRoundsRequest hold;
  hold.set_paused(true);
  Must(admin.HoldRounds(hold));
  SubmitTrivialBots(admin, kBots);
  hold.set_paused(false);
  Must(admin.HoldRounds(hold));

  const auto await_round = [&](uint32_t round) {
    AwaitThat([&] { return Must(admin.GetSeason()).season().rounds() >= round; });
  };
  // The first round starts the processes.
  await_round(2);
  const double bot_ticks = kBots * matches.ticks();
  std::vector<double> rates;
  std::vector<double> runner_micros;
  for (int sample = 0; sample < options.samples(); ++sample) {
    const absl::Time began = absl::Now();
    const double cpu = runner.cpu_seconds();
    await_round(3 + sample);
    rates.push_back(bot_ticks / SecondsSince(began));
    runner_micros.push_back(1e6 * (runner.cpu_seconds() - cpu) / bot_ticks);
  }
  uint64_t missed = 0;
  const v1::ListPlayersResponse all = Must(admin.AllPlayers());
  for (const v1::Attendance& player : all.players()) missed += player.missed_ticks();
  return {"submitted-python",
          {{"bot_ticks_per_second", Median(rates)},
           {"runner_us", Median(runner_micros)},
           {"missed_ticks", missed}}};
}

}  // namespace

Rows MeasureSubmitted(const Options& options) {
  const Child registry = StartRegistry(options, options.scratch / "submitted.db");
  const Child host = StartMatchService(options, registry.address());
  const Child runner(
      options, {"/usr/bin/env", "DARKFOREST_RUNNER_TOKEN=" + kRunnerToken,
                options.programs / "darkforest", "runner", "--registry=" + registry.address()});
  runner.Await("running bots for ");
  const RegistryClient admin =
      Must(RegistryClient::Connect(registry.address(), {.token = kAdminToken}));
  return {MeasureFirstMatch(options, admin), MeasureSubmittedRounds(options, admin, runner)};
}

}  // namespace darkforest::bench
