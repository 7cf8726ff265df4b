// The registry, beside its floor.

#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cpp/check_in.h"
#include "common/base/check.h"
#include "tests/bench/bench.h"
#include "tests/bench/child.h"
#include "tests/bench/season_filler.h"
#include "tools/audit/export_file.h"
#include "tools/audit/export_season.h"
#include "tools/load/load.h"

namespace darkforest::bench {
namespace {

uint32_t PlayersOf(const Options& options) { return options.quick ? 100'000 : 1'000'000; }

// The tokens of one player in five, who are left for the load, in random order.
std::vector<std::string> TokensForLoad(uint32_t players) {
  std::vector<std::string> tokens(players / 5);
  for (uint32_t player = 0; player < tokens.size(); ++player) tokens[player] = TokenOf(player);
  Random(SeedFromNumber(1)).Shuffle(tokens);
  return tokens;
}

// Compares a registry with a floor that sends one of its real replies.
class CheckInRace {
 public:
  CheckInRace(const Options& options, const Child& registry)
      : options_(options),
        registry_(registry),
        tokens_(TokensForLoad(PlayersOf(options))),
        floor_(StartFloor(options, "CheckIn", RealRoll())) {}

  Row Run(std::string name, uint32_t calls, uint32_t in_flight) {
    std::vector<double> ours;
    std::vector<double> bare;
    std::vector<double> rates;
    for (int sample = 0; sample < options_.samples(); ++sample) {
      const std::vector<std::string> tokens = Take(calls);
      // A player's first check-in after a restart also replaces their secret, which is not the
      // rule.
      Must(load::CheckInPlayers({registry_.address()}, tokens, /*in_flight=*/256));
      const absl::Time began = absl::Now();
      ours.push_back(Cost(registry_, tokens, in_flight));
      rates.push_back(calls / SecondsSince(began));
      bare.push_back(Cost(floor_, tokens, in_flight));
    }
    return {
        std::move(name),
        {{"cpu_us", Median(ours)}, {"floor_cpu_us", Median(bare)}, {"per_second", Median(rates)}}};
  }

 private:
  std::vector<std::string> Take(uint32_t count) {
    DF_CHECK(count <= tokens_.size());
    std::vector<std::string> taken(tokens_.end() - count, tokens_.end());
    tokens_.resize(tokens_.size() - count);
    return taken;
  }

  v1::CheckInResponse RealRoll() {
    const auto player = Must(RegistryClient::Connect(registry_.address(), {.token = Take(1)[0]}));
    return Must(CheckInAndVerify(player, Must(Situation::Fetch(player))));
  }

  static double Cost(const Child& server, const std::vector<std::string>& tokens,
                     uint32_t in_flight) {
    const double before = server.cpu_seconds();
    const v1::LoadReport report =
        Must(load::CheckInPlayers({server.address()}, tokens, in_flight, {}, /*nonce=*/2));
    DF_CHECK(report.retries().empty());
    DF_CHECK(report.check_ins() == tokens.size());
    return 1e6 * (server.cpu_seconds() - before) / tokens.size();
  }

  const Options& options_;
  const Child& registry_;
  std::vector<std::string> tokens_;
  const Child floor_;
};

// Writes ten events a player. The last are as many as can follow a snapshot, which is the worst
// case for a start.
void FillLog(const std::string& database, uint32_t players) {
  SeasonFiller filler(database, /*snapshot_events=*/players * uint64_t{19} / 2);
  filler.CreateSeason(players);
  for (uint64_t nonce = 0; nonce < 10; ++nonce) filler.CheckIn(players / 5, players, nonce);
  filler.CheckIn(players / 2, players, 10);
  filler.FinishSnapshot();
  filler.CheckIn(players / 2, players, 11);
}

double MedianMs(absl::FunctionRef<absl::Status()> call) {
  std::vector<double> times(21);
  for (double& time : times) {
    const absl::Time began = absl::Now();
    Must(call());
    time = 1e3 * SecondsSince(began);
  }
  return Median(times);
}

Row MeasureReads(const RegistryClient& client, uint32_t players) {
  const auto standings_ms = [&](const std::string& search, uint32_t from) {
    v1::ListStandingsRequest request;
    request.set_search(search);
    if (from > 0) request.set_page_token(absl::StrCat(from));
    return MedianMs([&] { return client.ListStandings(request).status(); });
  };
  v1::GetPlayerRequest player;
  player.set_player(absl::StrCat("player ", players - 1));
  player.set_check_ins(10);
  const auto watch_from_start = [&] {
    const auto first_is_enough = [](const auto&) { return absl::OutOfRangeError(""); };
    const absl::Status status = client.WatchEvents({}, first_is_enough);
    return absl::IsOutOfRange(status) ? absl::OkStatus() : status;
  };
  return {"reads",
          {{"first_page_ms", standings_ms("", 0)},
           {"last_page_ms", standings_ms("", players - 100)},
           {"search_one_ms", standings_ms(player.player(), 0)},
           {"search_all_ms", standings_ms("player", 0)},
           {"history_ms", MedianMs([&] { return client.GetPlayer(player).status(); })},
           {"first_events_ms", MedianMs(watch_from_start)}}};
}

// A registry that starts far past its snapshot begins the next, and stores a part after each write.
Row MeasureSnapshot(const std::string& registry, uint32_t players) {
  double slowest_ms = 0;
  for (uint32_t write = 0; write <= players / registry::Snapshot::kPlayersPerPart; ++write) {
    const auto player =
        Must(RegistryClient::Connect(registry, {.token = TokenOf(players - 1 - write)}));
    const absl::Time began = absl::Now();
    // It replaces the player's secret.
    Must(player.GetPlayer());
    slowest_ms = std::max(slowest_ms, 1e3 * SecondsSince(began));
  }
  return {"snapshot", {{"slowest_call_ms", slowest_ms}}};
}

double LapseAllSeconds(const std::string& database, uint32_t players) {
  SeasonFiller later(database, UINT32_MAX, /*ahead=*/absl::Hours(24 * 365));
  const absl::Time began = absl::Now();
  DF_CHECK(later.Heartbeat() == players);
  return SecondsSince(began);
}

}  // namespace

Rows MeasureSeason(const Options& options) {
  const std::string database = options.scratch / "season.db";
  const uint32_t players = PlayersOf(options);
  FillLog(database, players);
  Rows rows;
  double idle_heartbeat_ms = 0;
  {
    const absl::Time began = absl::Now();
    const Child registry = StartRegistry(options, database);
    const RegistryClient client = Must(RegistryClient::Connect(registry.address()));
    Must(client.GetSeason());
    rows.push_back({"restart",
                    {{"players", players},
                     {"seconds", SecondsSince(began)},
                     {"cpu_seconds", registry.cpu_seconds()},
                     {"bytes_per_player", registry.resident_bytes() / players}}});
    rows.push_back(MeasureSnapshot(registry.address(), players));
    idle_heartbeat_ms = MedianMs([&] { return client.Heartbeat().status(); });
    rows.push_back(MeasureReads(client, players));
    CheckInRace race(options, registry);
    rows.push_back(race.Run("check-in", options.quick ? 6000 : 30'000, 256));
    rows.push_back(race.Run("check-in-alone", options.quick ? 100 : 1000, 1));
  }
  rows.push_back({"heartbeat",
                  {{"nothing_due_ms", idle_heartbeat_ms},
                   {"all_due_seconds", LapseAllSeconds(database, players)}}});
  return rows;
}

Rows MeasureManySeasons(const Options& options) {
  Row row = {"seasons"};
  for (const uint32_t seasons : {1, 1000}) {
    const std::string database = options.scratch / absl::StrCat("seasons-", seasons, ".db");
    {
      SeasonFiller filler(database, UINT32_MAX, /*ahead=*/-absl::Hours(1));
      for (uint32_t season = 1; season < seasons; ++season) filler.AddEndedSeason();
      filler.CreateSeason(/*players=*/0);
    }
    const Child registry = StartRegistry(options, database);
    const auto client = Must(RegistryClient::Connect(registry.address(), {.season = seasons}));
    constexpr int kCalls = 5000;
    const double before = registry.cpu_seconds();
    for (int call = 0; call < kCalls; ++call) Must(client.GetSeason());
    row.figures.emplace_back(absl::StrCat("cpu_us_with_", seasons),
                             1e6 * (registry.cpu_seconds() - before) / kCalls);
  }
  return {row};
}

Rows MeasurePostgres(const Options& options) {
  const std::string server = FromEnvironment("DARKFOREST_TEST_POSTGRES");
  if (server.empty()) Must(absl::NotFoundError("run this under tests/support/postgres.py"));
  const std::string database = server + "/postgres";
  {
    SeasonFiller filler(database, /*snapshot_events=*/PlayersOf(options));
    filler.CreateSeason(PlayersOf(options));
    filler.FinishSnapshot();
  }
  const Child registry = StartRegistry(options, database);
  return {
      CheckInRace(options, registry).Run("check-in-postgres", options.quick ? 6000 : 30'000, 256)};
}

Rows MeasureAudit(const Options& options) {
  constexpr uint32_t kPlayers = 1000;
  const std::string database = options.scratch / "audit.db";
  {
    SeasonFiller filler(database);
    filler.CreateSeason(kPlayers);
    for (uint64_t nonce = 0; nonce < 50; ++nonce) filler.CheckIn(0, kPlayers, nonce);
  }
  const Child registry = StartRegistry(options, database);
  const std::filesystem::path file = options.scratch / "season.export";
  Must(audit::ExportSeason(Must(RegistryClient::Connect(registry.address())), file));
  const double rate = PerCpuSecond(options, [&] {
    std::ifstream in(file, std::ios::binary);
    return Must(audit::AuditExport(in)).check_ins();
  });
  return {{"audit", {{"check_ins_per_cpu_second", rate}}}};
}

}  // namespace darkforest::bench
