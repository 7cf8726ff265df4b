#include "services/registry/leases/runners.h"

#include <algorithm>

#include "common/base/status.h"

namespace darkforest::registry {
namespace {

bool IsChecking(const v1::AwaitWorkRequest& runner, const CheckRow& check) {
  return std::ranges::any_of(runner.checking(), [&check](const v1::VersionId& id) {
    return id.season() == check.id.season && id.player() == check.id.player;
  });
}

}  // namespace

absl::StatusOr<Runners> Runners::Read(Store& store) {
  Runners runners;
  DF_ASSIGN_OR_RETURN(const std::vector<RunnerRow> rows, store.bots().ListRunners());
  DF_ASSIGN_OR_RETURN(runners.now_, store.Now());
  for (const RunnerRow& row : rows) {
    if (absl::AbsDuration(runners.now_ - row.seen_at) >= kRunnerLease) continue;
    if (!runners.present_.emplace_back().ParseFromString(row.request)) runners.present_.pop_back();
  }
  return runners;
}

bool Runners::IsBusyWith(const CheckRow& check) const {
  return (check.claims > 0 && absl::AbsDuration(now_ - check.claimed_at) < kRunnerLease) ||
         std::ranges::any_of(present_, [&](const auto& each) { return IsChecking(each, check); });
}

v1::ListLanguagesResponse Runners::Languages() const {
  v1::ListLanguagesResponse response;
  response.set_runners(present_.size());
  if (present_.empty()) return response;
  for (const v1::Language& language : present_.front().languages()) {
    const auto has_it = [&language](const v1::AwaitWorkRequest& runner) {
      return std::ranges::count(runner.languages(), language.name(), &v1::Language::name) > 0;
    };
    if (std::ranges::all_of(present_, has_it)) *response.add_languages() = language;
  }
  return response;
}

bool MayTake(const v1::AwaitWorkRequest& request, const CheckRow& check,
             const std::vector<CheckRow>& checks) {
  if (IsChecking(request, check)) return false;
  if (check.claims + 1 == kClaimsPerCheck) return request.checking().empty();
  return std::ranges::none_of(checks, [&request](const CheckRow& other) {
    return other.claims >= kClaimsPerCheck && IsChecking(request, other);
  });
}

}  // namespace darkforest::registry
