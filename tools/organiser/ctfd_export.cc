#include "tools/organiser/ctfd_export.h"

#include <cmath>
#include <map>

#include "common/base/status.h"
#include "common/wording/scores.h"

namespace darkforest {
namespace {

constexpr int kMostCtfdPasses = 5;

struct CtfdBalance {
  v1::CtfdAccount account;
  std::string player;
  int64_t points = 0;
  int64_t awarded = 0;
};

// By whom the scoreboard credits: the team, or on a site without teams the user.
using CtfdBalances = std::map<uint32_t, CtfdBalance>;

CtfdBalance& BalanceOf(const v1::CtfdAccount& account, CtfdBalances& balances) {
  const uint32_t id = account.team_id() != 0 ? account.team_id() : account.user_id();
  return balances.try_emplace(id, CtfdBalance{.account = account}).first->second;
}

// What each account should have, before any award is counted.
CtfdBalances PointsOwed(const v1::ListStandingsResponse& table, std::optional<uint32_t> scale_to) {
  double scale = 1;
  if (scale_to && !table.standings().empty()) {
    const int64_t best = ScoreOf(table.standings(0).player(), table.ranking());
    scale = best > 0 ? *scale_to / static_cast<double>(best) : 0;
  }
  CtfdBalances balances;
  for (const v1::Standing& standing : table.standings()) {
    const v1::Player& player = standing.player();
    if (!player.has_ctfd()) continue;
    CtfdBalance& balance = BalanceOf(player.ctfd(), balances);
    balance.player = player.name();
    balance.points = std::llround(scale * static_cast<double>(ScoreOf(player, table.ranking())));
  }
  return balances;
}

absl::StatusOr<CtfdBalances> ListBalances(const CtfdSite& site, absl::string_view category,
                                          CtfdBalances balances) {
  DF_ASSIGN_OR_RETURN(const std::vector<CtfdAward> awards, site.ListAwards(category));
  for (const CtfdAward& award : awards) BalanceOf(award.account, balances).awarded += award.value;
  return balances;
}

v1::CtfdExport ChangesNeeded(const CtfdBalances& balances) {
  v1::CtfdExport needed;
  for (const auto& [id, balance] : balances) {
    if (balance.awarded == balance.points) continue;
    v1::CtfdChange& change = *needed.add_changes();
    change.set_player(balance.player);
    change.set_before(balance.awarded);
    change.set_after(balance.points);
  }
  return needed;
}

}  // namespace

absl::StatusOr<v1::CtfdExport> ExportToCtfd(const CtfdSite& site, const v1::Season& season,
                                            const v1::ListStandingsResponse& table,
                                            std::optional<uint32_t> scale_to) {
  // Neither part can change once there are points, and the start tells apart two servers' seasons.
  const std::string category =
      absl::StrCat("darkforest-", season.id(), "-", season.settings().start());
  const CtfdBalances owed = PointsOwed(table, scale_to);
  DF_ASSIGN_OR_RETURN(CtfdBalances balances, ListBalances(site, category, owed));
  v1::CtfdExport changes = ChangesNeeded(balances);
  absl::Status failure = absl::UnavailableError("CTFd does not list the awards that it accepted");
  for (int pass = 0; ChangesNeeded(balances).changes_size() > 0; ++pass) {
    if (pass == kMostCtfdPasses) return failure;
    for (const auto& [id, balance] : balances) {
      if (balance.awarded == balance.points) continue;
      // One that fails must not hold up the rest, and the next listing shows whether it landed.
      const absl::Status posted = site.AddAward(
          category, season.settings().name(), {balance.account, balance.points - balance.awarded});
      if (!posted.ok()) failure = At(absl::StrCat("the award for ", balance.player), posted);
    }
    DF_ASSIGN_OR_RETURN(balances, ListBalances(site, category, owed));
  }
  return changes;
}

}  // namespace darkforest
