#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "common/game/limits.h"
#include "darkforest/v1/runner_service.pb.h"
#include "services/registry/log/bot_store.h"

namespace darkforest::registry {

inline constexpr absl::Duration kRunnerLease = absl::Seconds(limits::kRunnerLeaseSeconds);

// A version fails once this many runners in a row have lost its check.
inline constexpr uint32_t kClaimsPerCheck = 3;
// How many of the oldest checks are looked at.
inline constexpr int kChecksInView = 1000;

inline constexpr absl::string_view kNoRunner =
    "no runner is connected; the organiser starts one with `darkforest runner`";

// The runners that have called lately, on any replica. Each holds the checks that its latest call
// listed, so one row renews all its leases.
class Runners {
 public:
  static absl::StatusOr<Runners> Read(Store& store);

  bool empty() const { return present_.empty(); }
  // On the database's clock.
  absl::Time now() const { return now_; }

  // Whether a runner has this check, or is still at work on another of the same player's. So nobody
  // can fill the runners by submitting again and again.
  bool IsBusyWith(const CheckRow& check) const;

  v1::ListLanguagesResponse Languages() const;

 private:
  absl::Time now_;
  std::vector<v1::AwaitWorkRequest> present_;
};

// Whether the runner that sent `request` may take `check`, which is one of `checks`. A check on its
// last claim may be what kills runners, so it shares none with a check that would get the blame.
bool MayTake(const v1::AwaitWorkRequest& request, const CheckRow& check,
             const std::vector<CheckRow>& checks);

}  // namespace darkforest::registry
