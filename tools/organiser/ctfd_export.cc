#include "tools/organiser/ctfd_export.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "absl/time/clock.h"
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
  uint32_t latest_award = 0;
};

// Accounts in the order of our table, and then those that have left it.
class CtfdBalances {
 public:
  CtfdBalance& Of(const v1::CtfdAccount& account) {
    // The scoreboard credits the team, or on a site without teams the user.
    const uint32_t id = account.team_id() != 0 ? account.team_id() : account.user_id();
    const auto [place, is_new] = places_.try_emplace(id, in_order_.size());
    if (is_new) in_order_.push_back({.account = account});
    return in_order_[place->second];
  }

  // Those that need an award. CTFd gives a tie to the account whose latest award came first, so
  // that includes one whose sum is right but which would come before its better.
  std::vector<CtfdBalance> Unsettled() const {
    std::vector<CtfdBalance> unsettled;
    const CtfdBalance* above = nullptr;
    bool above_is_unsettled = false;
    for (const CtfdBalance& balance : in_order_) {
      const bool is_tied =
          above != nullptr && balance.points != 0 && above->points == balance.points;
      above_is_unsettled =
          balance.awarded != balance.points ||
          (is_tied && (above_is_unsettled || balance.latest_award < above->latest_award));
      if (above_is_unsettled) unsettled.push_back(balance);
      above = &balance;
    }
    return unsettled;
  }

 private:
  std::vector<CtfdBalance> in_order_;
  std::map<uint32_t, size_t> places_;
};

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
    CtfdBalance& balance = balances.Of(player.ctfd());
    balance.player = player.name();
    balance.points = std::llround(scale * static_cast<double>(ScoreOf(player, table.ranking())));
  }
  return balances;
}

absl::StatusOr<std::vector<CtfdBalance>> ListUnsettled(const CtfdSite& site,
                                                       absl::string_view category,
                                                       CtfdBalances balances) {
  DF_ASSIGN_OR_RETURN(const std::vector<CtfdAward> awards, site.ListAwards(category));
  for (const CtfdAward& award : awards) {
    CtfdBalance& balance = balances.Of(award.account);
    balance.awarded += award.value;
    balance.latest_award = std::max(balance.latest_award, award.id);
  }
  return balances.Unsettled();
}

absl::Status Settle(const CtfdSite& site, absl::string_view category, absl::string_view name,
                    const CtfdBalance& balance) {
  if (balance.points != balance.awarded) {
    return site.AddAward(category, name, {balance.account, balance.points - balance.awarded});
  }
  // CTFd ignores an award of 0, so it takes two to make the latest one later.
  DF_RETURN_IF_ERROR(site.AddAward(category, name, {balance.account, -1}));
  return site.AddAward(category, name, {balance.account, 1});
}

}  // namespace

absl::StatusOr<v1::CtfdExport> ExportToCtfd(const CtfdSite& site, const v1::Season& season,
                                            const v1::ListStandingsResponse& table,
                                            std::optional<uint32_t> scale_to) {
  // Neither part can change once there are points, and the start tells apart two servers' seasons.
  const std::string category =
      absl::StrCat("darkforest-", season.id(), "-", season.settings().start());
  const CtfdBalances owed = PointsOwed(table, scale_to);
  DF_ASSIGN_OR_RETURN(std::vector<CtfdBalance> unsettled, ListUnsettled(site, category, owed));
  v1::CtfdExport done;
  DF_ASSIGN_OR_RETURN(const int64_t freeze, site.FreezeTime());
  if (absl::FromUnixSeconds(freeze) <= absl::Now()) done.set_frozen_at(freeze);
  for (const CtfdBalance& balance : unsettled) {
    v1::CtfdChange& change = *done.add_changes();
    change.set_player(balance.player);
    change.set_before(balance.awarded);
    change.set_after(balance.points);
  }
  absl::Status failure = absl::UnavailableError("CTFd does not list the awards that it accepted");
  for (int pass = 0; !unsettled.empty(); ++pass) {
    if (pass == kMostCtfdPasses) return failure;
    for (const CtfdBalance& balance : unsettled) {
      // One that fails must not hold up the rest, and the next listing shows whether it landed.
      const absl::Status posted = Settle(site, category, season.settings().name(), balance);
      if (!posted.ok()) failure = At(absl::StrCat("the award for ", balance.player), posted);
    }
    DF_ASSIGN_OR_RETURN(unsettled, ListUnsettled(site, category, owed));
  }
  return done;
}

}  // namespace darkforest
