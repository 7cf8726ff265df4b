#include "tools/program_sim/simulate_programs.h"

#include <algorithm>
#include <stop_token>
#include <thread>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "clients/cpp/account.h"
#include "common/base/status.h"
#include "common/game/token.h"
#include "common/rpc/log.h"
#include "common/system/entropy.h"
#include "common/system/files.h"
#include "tools/program_sim/program_players.h"
#include "tools/sim/lineup.h"
#include "tools/up/local_services.h"

namespace darkforest {
namespace {

constexpr absl::Duration kCheckEvery = absl::Milliseconds(250);
// A shorter tick would let a busy machine change the results.
constexpr uint32_t kShortestTickMs = 1000;

v1::CreateSeasonRequest PrivateSeason(const Simulation& simulation) {
  v1::CreateSeasonRequest request;
  v1::SeasonSettings& season = *request.mutable_settings();
  season.set_name("Trial");
  season.set_start(absl::ToUnixSeconds(absl::Now()));
  season.set_mode(v1::MODE_ARENA_ONLY);
  season.set_registration(v1::REGISTRATION_OPEN);

  v1::MatchSettings& matches = *season.mutable_matches() = simulation.settings;
  matches.set_enabled(true);
  matches.set_lockstep(true);
  matches.set_tick_ms(std::max(matches.tick_ms(), kShortestTickMs));
  matches.set_round_break_ms(0);
  matches.set_min_players(std::ranges::count_if(simulation.lineup, IsExecProgram));
  matches.set_max_seats(simulation.lineup.size());
  matches.set_fill_to(simulation.lineup.size());
  matches.clear_fill_with();
  for (const std::string& bot : simulation.lineup) {
    if (!IsExecProgram(bot)) matches.add_fill_with(bot);
  }
  return request;
}

// A season seats its players before its house bots.
v1::MatchResult InLineupOrder(const v1::MatchResult& played,
                              const std::vector<std::string>& lineup) {
  v1::MatchResult result;
  result.set_ticks(played.ticks());
  int next_program = 0;
  int next_house_bot = std::ranges::count_if(lineup, IsExecProgram);
  for (const std::string& bot : lineup) {
    *result.add_seats() = played.seats(IsExecProgram(bot) ? next_program++ : next_house_bot++);
  }
  return result;
}

absl::Status CollectResults(const RegistryClient& admin, const Simulation& simulation,
                            absl::FunctionRef<void(const v1::MatchResult&)> on_match) {
  uint32_t played = 0;
  v1::WatchEventsRequest request;
  request.set_follow(true);
  const absl::Status status = admin.WatchEvents(request, [&](const auto& run) -> absl::Status {
    for (const v1::Event& event : run.events()) {
      if (event.has_match_voided()) return absl::InternalError(event.match_voided().reason());
      if (!event.has_match_scored()) continue;
      const v1::MatchScored& scored = event.match_scored();
      if (!simulation.replays.empty()) {
        DF_ASSIGN_OR_RETURN(const ReplayFile replay, admin.WholeReplay(scored.match()));
        DF_RETURN_IF_ERROR(WriteFile(ReplayPath(simulation.replays, replay.match), replay.bytes));
      }
      on_match(InLineupOrder(scored.result(), simulation.lineup));
      if (++played == simulation.matches) return absl::CancelledError();
    }
    return absl::OkStatus();
  });
  return played == simulation.matches ? absl::OkStatus() : status;
}

}  // namespace

bool HasPrograms(const Simulation& simulation) {
  return std::ranges::any_of(simulation.lineup, IsExecProgram);
}

absl::Status SimulatePrograms(const Simulation& simulation, absl::Duration patience,
                              absl::FunctionRef<void(const v1::MatchResult&)> on_match) {
  if (!simulation.replays.empty()) DF_RETURN_IF_ERROR(CreateFolder(simulation.replays));
  SetUpLog(LogFormat::kText, LogLevel::kError);
  Random entropy(SystemSeed());
  const RegistryServerOptions options{.listen = {.listen = "127.0.0.1:0"},
                                      .database = ":memory:",
                                      .admin_token = DrawToken(entropy),
                                      .host_token = DrawToken(entropy),
                                      .seed = SeedFromNumber(simulation.seed)};
  DF_ASSIGN_OR_RETURN(const LocalServices services, LocalServices::Start(options));
  const std::stop_source over;
  DF_ASSIGN_OR_RETURN(RegistryClient admin,
                      services.Connect({.token = options.admin_token, .stop = over.get_token()}));
  DF_ASSIGN_OR_RETURN(const auto created, admin.CreateSeason(PrivateSeason(simulation)));
  admin = WithToken(admin, created.season().id(), options.admin_token);

  ProgramPlayers players(admin, patience);
  for (const std::string& bot : simulation.lineup) {
    if (IsExecProgram(bot)) DF_RETURN_IF_ERROR(players.Add(bot.substr(kExecPrefix.size())));
  }
  absl::Status collected;
  std::thread collector([&] {
    collected = CollectResults(admin, simulation, on_match);
    over.request_stop();
  });
  absl::Status health;
  while (health.ok() && SleepUnlessStopped(kCheckEvery, over.get_token())) health = players.Check();
  over.request_stop();
  collector.join();
  return collected.ok() || health.ok() ? collected : health;
}

}  // namespace darkforest
