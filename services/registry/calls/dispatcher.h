#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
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

// One replica's seasons. Any number of dispatchers may share a database, whose locks order their
// batches; none is the leader.
//
// One thread drives it: some calls, then Work, and Poll several times a second. A call is
// answered only once all that the answer rests on is committed.
class Dispatcher {
 public:
  Dispatcher(Store& store, Observer& observer, DispatcherOptions options);

  // For a call on one season, as calls.h makes them.
  void Submit(std::unique_ptr<Call> call);

  // For those that span seasons.
  void Submit(v1::CreateSeasonRequest request, Done<v1::CreateSeasonResponse> done);
  void Submit(v1::ListSeasonsRequest request, Done<v1::ListSeasonsResponse> done);
  void Submit(v1::HeartbeatRequest request, Done<v1::HeartbeatResponse> done);
  void Submit(v1::IdentifyTokensRequest request, Done<v1::IdentifyTokensResponse> done);

  // Decides what was submitted, with one commit for each season that it changes. It takes only a
  // few lists each time, so that no flood of them holds up other calls: repeat it while has_work().
  void Work();
  bool has_work() const {
    return !calls_.empty() || !lists_.empty() || !cross_season_calls_.empty();
  }

  // Reads what other replicas wrote, and does what falls due with time.
  void Poll();

  // Only brings the seasons up to date in memory, as Poll does first.
  absl::Status Refresh();

 private:
  // Takes OK once every season is up to date, or else why not.
  using CrossSeasonCall = std::function<void(const absl::Status&)>;

  template <typename Request, typename Response>
  void AddCrossSeasonCall(absl::StatusOr<Response> (Dispatcher::*answer)(const Request&),
                          Request request, Done<Response> done);
  absl::StatusOr<v1::CreateSeasonResponse> Create(const v1::CreateSeasonRequest& request);
  absl::StatusOr<v1::ListSeasonsResponse> List(const v1::ListSeasonsRequest& request);
  absl::StatusOr<v1::HeartbeatResponse> Beat(const v1::HeartbeatRequest& request);
  absl::StatusOr<v1::IdentifyTokensResponse> Identify(const v1::IdentifyTokensRequest& request);

  // Records what is due in the season, if it is loaded.
  absl::StatusOr<Settled> Settle(uint32_t season);

  Observer& observer_;
  const DispatcherOptions options_;
  SeasonDirectory seasons_;
  std::vector<std::unique_ptr<Call>> calls_;
  std::deque<std::unique_ptr<Call>> lists_;
  std::vector<CrossSeasonCall> cross_season_calls_;
};

// Reads every season of a database that was restored from a backup, and records the restore. A
// registry would do that when it started, but this finds any damage first.
absl::Status RecordRestore(Store& store, const Bytes32& seed);

}  // namespace darkforest::registry
