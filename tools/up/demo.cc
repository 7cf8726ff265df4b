#include "tools/up/demo.h"

#include <array>

#include "clients/cpp/account.h"
#include "clients/cpp/bot_loop.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "common/rpc/log.h"
#include "tools/up/house_bot_player.h"

namespace darkforest {
namespace {

struct DemoBot {
  const char* name;
  const char* house_bot;
};

constexpr std::array<DemoBot, 7> kDemoBots{{{"wolf", "hunter"},
                                            {"lynx", "gunner"},
                                            {"squirrel", "gatherer"},
                                            {"magpie", "gatherer"},
                                            {"boar", "gunner"},
                                            {"badger", "wanderer"},
                                            {"moth", "wanderer"}}};

// Plays as the player called `name`. A name that is out of the season, or that someone else has
// taken, counts as out.
absl::StatusOr<BotEnd> PlayAs(const RegistryClient& registry, const std::string& secret,
                              const std::string& name, Bot& bot) {
  v1::GetPlayerRequest lookup;
  lookup.set_player(name);
  const absl::StatusOr<v1::GetPlayerResponse> known = registry.GetPlayer(lookup);
  if (known.ok() && !known->player().active()) return BotEnd::kOut;

  v1::RegisterRequest request;
  request.set_name(name);
  request.set_token(ToHex(AsView(Sha256({secret, name}))));
  const absl::Status joined = registry.Register(request).status();
  if (ReasonOf(joined) == "name_taken") return BotEnd::kOut;
  if (ReasonOf(joined) == "registration_closed") return BotEnd::kSeasonEnded;
  DF_RETURN_IF_ERROR(joined);
  return RunBot(WithToken(registry, registry.options().season, request.token()), bot);
}

void PlayGenerations(const RegistryClient& registry, const std::string& secret, DemoBot demo_bot) {
  HouseBotPlayer bot(demo_bot.house_bot);
  absl::StatusOr<BotEnd> end = BotEnd::kOut;
  for (int generation = 1; end.ok() && *end == BotEnd::kOut; ++generation) {
    const std::string suffix = generation == 1 ? "" : absl::StrCat("-", generation);
    end = PlayAs(registry, secret, demo_bot.name + suffix, bot);
  }
  if (!end.ok() && !registry.options().stop.stop_requested()) {
    LogWarning("the demo's ", demo_bot.name, " stopped playing: ", end.status().message());
  }
}

}  // namespace

v1::SeasonSettings DemoSettings(absl::Time now) {
  v1::SeasonSettings settings;
  settings.set_name("Demo");
  settings.set_start(absl::ToUnixSeconds(now));
  settings.set_mode(v1::MODE_FOREVER);
  settings.set_registration(v1::REGISTRATION_OPEN);
  settings.set_treasury(1000);

  // Grace is long, so that the first check-ins come within a minute and a newcomer has time.
  v1::CheckInSettings& check_in = *settings.mutable_check_in();
  check_in.set_interval_seconds(240);
  check_in.set_grace_seconds(200);
  check_in.set_early_cap_seconds(960);
  check_in.set_outcome_unit_seconds(5);

  v1::MatchSettings& matches = *settings.mutable_matches();
  matches.set_ticks(300);
  matches.set_tick_ms(100);
  matches.set_round_break_ms(3000);
  matches.set_live_board(v1::LIVE_BOARD_PUBLIC);
  return settings;
}

std::vector<std::jthread> StartDemoBots(const RegistryClient& registry, const std::string& secret) {
  std::vector<std::jthread> threads;
  threads.reserve(kDemoBots.size());
  for (const DemoBot& bot : kDemoBots) threads.emplace_back(PlayGenerations, registry, secret, bot);
  return threads;
}

}  // namespace darkforest
