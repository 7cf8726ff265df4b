#include "tools/up/local_runner.h"

#include <algorithm>
#include <memory>
#include <stop_token>

#include "clients/cpp/account.h"
#include "common/base/status.h"
#include "common/game/settings.h"
#include "common/rpc/log.h"
#include "tools/runner/runner.h"

namespace darkforest {
namespace {

bool NeedsRunner(const RegistryClient& registry) {
  const absl::StatusOr<v1::ListSeasonsResponse> all = WithToken(registry, 0, "").AllSeasons();
  return all.ok() && std::ranges::any_of(all->seasons(), [&](const v1::Season& season) {
           if (!season.settings().has_submissions() || season.finalised_at() != 0) return false;
           if (season.state() != v1::SEASON_STATE_ENDED && TakesSubmissions(season.settings())) {
             return true;
           }
           // A running match is played out even if the season has since ended or changed its bots.
           const auto shown = WithToken(registry, season.id(), "").GetSeason();
           return shown.ok() && !shown->season().waiting_for().empty();
         });
}

absl::Status BeRunner(const RegistryClient& registry) {
  DF_ASSIGN_OR_RETURN(const std::unique_ptr<Sandbox> sandbox, Sandbox::Open());
  Operations unserved;
  return runner::Run(registry, *sandbox, runner::DefaultMemoryBytes(), unserved);
}

}  // namespace

void RunBotsWhenNeeded(const RegistryClient& registry) {
  absl::Status last;
  do {
    if (!NeedsRunner(registry)) continue;
    const absl::Status status = BeRunner(registry);
    if (!status.ok() && status != last) {
      LogWarning("submitted bots wait, because this machine cannot run them: ", status.message());
    }
    last = status;
  } while (SleepUnlessStopped(absl::Seconds(last.ok() ? 1 : 10), registry.options().stop));
}

}  // namespace darkforest
