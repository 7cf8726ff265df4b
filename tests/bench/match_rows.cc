// The match service, beside its floors.

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cpp/registry_client.h"
#include "common/base/check.h"
#include "common/system/http_client.h"
#include "services/match/engine/match.h"
#include "services/match/engine/match_setup.h"
#include "services/match/engine/messages.h"
#include "tests/bench/bench.h"
#include "tests/bench/child.h"
#include "tools/load/load.h"

namespace darkforest::bench {
namespace {

double PracticeCost(const Options& options, const Child& server, const v1::PracticeSetup& setup) {
  const MatchClient client = Must(MatchClient::Connect(server.address()));
  const double before = server.cpu_seconds();
  const v1::LoadReport report = Must(load::Practise(client, setup, options.sample_time()));
  DF_CHECK(report.failures().empty());
  return 1e6 * (server.cpu_seconds() - before) / report.views();
}

v1::PracticeResponse FirstViews(const Child& server, const v1::PracticeSetup& setup) {
  const MatchClient client = Must(MatchClient::Connect(server.address()));
  const std::unique_ptr<PracticeStream> stream = client.Practice();
  v1::PracticeRequest request;
  *request.mutable_setup() = setup;
  v1::PracticeResponse response;
  DF_CHECK(stream->Write(request) && stream->Read(response));
  response.clear_settings();
  return response;
}

double ToNumber(absl::string_view text) {
  double number = 0;
  DF_CHECK(absl::SimpleAtod(text, &number));
  return number;
}

v1::PlayResponse UsualView() {
  const MatchSetup setup = Must(MatchSetup::Compile({}, 30));
  v1::PlayResponse message;
  FillView(Match(setup, SeedFromNumber(1)).ViewOf(SeatNumber(0)), *message.mutable_view());
  message.mutable_view()->set_answer_within_ms(1000);
  message.mutable_view()->set_last_chain("w;tu");
  return message;
}

// How many ticks have closed within `seconds` of their time.
double TicksClosedWithin(const Child& host, absl::string_view seconds) {
  const std::string url = host.Await("operations port at ") + "/metrics";
  const std::string text = Must(Fetch({.url = url})).body;
  const std::string key =
      absl::StrCat("darkforest_tick_lateness_seconds_bucket{le=\"", seconds, "\"} ");
  DF_CHECK(absl::StrContains(text, key));
  const size_t start = text.find(key) + key.size();
  return ToNumber(text.substr(start, text.find('\n', start) - start));
}

void AwaitViews(const load::Swarm& swarm, uint64_t views) {
  const absl::Time give_up = absl::Now() + absl::Minutes(2);
  while (swarm.Report().views() < views) {
    DF_CHECK(swarm.Report().failures().empty() && absl::Now() < give_up);
    absl::SleepFor(absl::Milliseconds(10));
  }
}

// Returns once the bots have had a few views each, by when all have joined.
std::unique_ptr<load::Swarm> StartBots(const load::Target& target, uint32_t bots) {
  std::unique_ptr<load::Swarm> swarm = Must(load::Swarm::Start(target, bots));
  AwaitViews(*swarm, uint64_t{4} * bots);
  return swarm;
}

// Each server's microseconds a player-tick. Views come in bursts, so a sample is a whole tick.
std::vector<double> LiveCosts(const Options& options, const load::Swarm& swarm, uint64_t bots,
                              const std::vector<const Child*>& servers) {
  std::vector<std::vector<double>> costs(servers.size());
  for (int sample = 0; sample < (options.quick ? 5 : 15); ++sample) {
    const uint64_t views_before = swarm.Report().views();
    for (size_t i = 0; i < servers.size(); ++i) costs[i].push_back(servers[i]->cpu_seconds());
    AwaitViews(swarm, (views_before / bots + 1) * bots);
    const uint64_t views = swarm.Report().views() - views_before;
    for (size_t i = 0; i < servers.size(); ++i) {
      costs[i].back() = 1e6 * (servers[i]->cpu_seconds() - costs[i].back()) / views;
    }
  }
  std::vector<double> medians(servers.size());
  std::ranges::transform(costs, medians.begin(), Median);
  return medians;
}

load::Target OpenArena(const Child& registry, uint32_t bots) {
  v1::CreateSeasonRequest request = OpenSeason();
  v1::MatchSettings& matches = *request.mutable_settings()->mutable_matches();
  matches = Harmless();
  matches.set_min_players(bots);
  matches.set_round_break_ms(0);
  const RegistryClient admin =
      Must(RegistryClient::Connect(registry.address(), {.token = kAdminToken}));
  return {registry.address(), Must(admin.CreateSeason(request)).season()};
}

Row MeasureServices(const Options& options, std::string name, uint32_t bots) {
  const Child registry = StartRegistry(options, options.scratch / (name + ".db"));
  const Child host = StartMatchService(options, registry.address());
  const load::Target target = OpenArena(registry, bots);
  host.Await("listening on ");
  const double idle_bytes = host.resident_bytes();
  const std::unique_ptr<load::Swarm> swarm = StartBots(target, bots);

  const v1::LoadReport before = swarm->Report();
  const double closed = TicksClosedWithin(host, "+Inf");
  const double on_time = TicksClosedWithin(host, "0.02");
  const absl::Time began = absl::Now();
  const std::vector<double> costs = LiveCosts(options, *swarm, bots, {&host, &registry});
  const double tick_seconds =
      SecondsSince(began) * bots / (swarm->Report().views() - before.views());
  return {std::move(name),
          {{"cpu_us", costs[0] + costs[1]},
           {"registry_cpu_us", costs[1]},
           {"on_time_percent", 100 * (TicksClosedWithin(host, "0.02") - on_time) /
                                   (TicksClosedWithin(host, "+Inf") - closed)},
           {"tick_seconds", tick_seconds},
           {"late_chains", swarm->Report().chains_late() - before.chains_late()},
           {"bytes_per_bot", (host.resident_bytes() - idle_bytes) / bots}}};
}

Row MeasureBots(const Options& options, std::string name, uint32_t bots) {
  Row row = MeasureServices(options, std::move(name), bots);
  const Child floor = StartFloor(options, "Play", UsualView());
  const std::unique_ptr<load::Swarm> swarm = StartBots({floor.address()}, bots);
  row.figures.insert(row.figures.begin() + 1,
                     {"floor_cpu_us", LiveCosts(options, *swarm, bots, {&floor})[0]});
  return row;
}

}  // namespace

Rows MeasurePractice(const Options& options) {
  v1::PracticeSetup setup;
  *setup.mutable_settings() = Harmless();
  setup.set_matches(32);
  setup.set_own_seats(32);
  setup.set_auto_reset(true);
  const Child server = StartMatchService(options);
  const Child floor = StartFloor(options, "Practice", FirstViews(server, setup));
  std::vector<double> ours;
  std::vector<double> bare;
  for (int sample = 0; sample < options.samples(); ++sample) {
    ours.push_back(PracticeCost(options, server, setup));
    bare.push_back(PracticeCost(options, floor, setup));
  }
  return {{"practice", {{"cpu_us", Median(ours)}, {"floor_cpu_us", Median(bare)}}}};
}

Rows MeasureLive(const Options& options) {
  if (options.quick) return {MeasureBots(options, "live", 1000)};
  return {MeasureBots(options, "live-30", 30), MeasureBots(options, "live", 1000)};
}

Rows MeasureIdle(const Options& options) {
  constexpr absl::Duration kWatchFor = absl::Seconds(20);
  const Child registry = StartRegistry(options, options.scratch / "idle.db");
  const Child host = StartMatchService(options, registry.address());
  OpenArena(registry, 2);
  absl::SleepFor(absl::Seconds(3));
  const double before = registry.cpu_seconds() + host.cpu_seconds();
  absl::SleepFor(kWatchFor);
  const double used = registry.cpu_seconds() + host.cpu_seconds() - before;
  return {{"idle", {{"cpu_us_per_second", 1e6 * used / absl::ToDoubleSeconds(kWatchFor)}}}};
}

Rows MeasureCrowd(const Options& options) { return {MeasureBots(options, "live-10000", 10'000)}; }

}  // namespace darkforest::bench
