#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "darkforest/v1/admin_service.pb.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/calls/call.h"
#include "services/registry/calls/season_directory.h"
#include "services/registry/calls/season_runner.h"
#include "services/registry/log/observer.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

template <typename R>
concept CrossSeasonRequest =
    std::same_as<R, v1::CreateSeasonRequest> || std::same_as<R, v1::ListSeasonsRequest> ||
    std::same_as<R, v1::HeartbeatRequest> || std::same_as<R, v1::IdentifyTokensRequest>;

// Passes each of a replica's calls to its season's runner, and answers those that span seasons. Any
// number of replicas may share a database, whose locks order their batches.
//
// One thread drives it: some calls, then Work, and Poll several times a second. A call is
// answered only once all that the answer rests on is committed.
class Dispatcher {
 public:
  Dispatcher(Store& store, Observer& observer, DispatcherOptions options);

  // For a call on one season, as calls.h makes them.
  void Submit(std::unique_ptr<Call> call);

  void Submit(CrossSeasonRequest auto request, auto done) {
    cross_season_calls_.push_back([this, request = std::move(request),
                                   done = std::move(done)](const absl::Status& refreshed) {
      done(refreshed.ok() ? Answer(request) : refreshed);
    });
  }

  // Decides what was submitted, with one commit for each season that it changes. It takes only a
  // few lists each time, so that no flood of them holds up other calls: repeat it while has_work().
  void Work();
  bool has_work() const {
    return !calls_.empty() || !lists_.empty() || !cross_season_calls_.empty();
  }

  // Reads what other replicas wrote, and does what falls due with time.
  void Poll();
  // For how long after the last Poll another would find nothing, unless another replica writes.
  absl::Duration quiet_for() const { return quiet_for_; }

  // Only brings the seasons up to date in memory, as Poll does first.
  absl::Status Refresh();

 private:
  // Takes OK once every season is up to date, or else why not.
  using CrossSeasonCall = std::function<void(const absl::Status&)>;

  absl::StatusOr<v1::CreateSeasonResponse> Answer(const v1::CreateSeasonRequest& request);
  absl::StatusOr<v1::ListSeasonsResponse> Answer(const v1::ListSeasonsRequest& request);
  absl::StatusOr<v1::HeartbeatResponse> Answer(const v1::HeartbeatRequest& request);
  absl::StatusOr<v1::IdentifyTokensResponse> Answer(const v1::IdentifyTokensRequest& request);

  // Records what is due in the season, if it is loaded.
  absl::StatusOr<Settled> Settle(uint32_t season);

  Observer& observer_;
  const DispatcherOptions options_;
  SeasonDirectory seasons_;
  std::vector<std::unique_ptr<Call>> calls_;
  std::deque<std::unique_ptr<Call>> lists_;
  std::vector<CrossSeasonCall> cross_season_calls_;
  absl::Duration quiet_for_;
};

// Reads every season of a database that was restored from a backup, and records the restore. A
// registry would do that when it started, but this finds any damage first.
absl::Status RecordRestore(Store& store, const Bytes32& seed);

}  // namespace darkforest::registry
