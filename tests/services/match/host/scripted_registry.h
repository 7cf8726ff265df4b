#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "services/match/host/environment.h"
#include "tests/support/fake_scheduler.h"

namespace darkforest::host {

// The registry's side of hosting, in memory. Leases lapse only when a test says so.
class ScriptedRegistry : public RegistryLink {
 public:
  struct Row {
    // As the next claimer will get it.
    v1::ClaimedMatch claim;
    // The host's id; empty if anyone may claim it.
    std::string holder;
    std::vector<v1::StoredTick> ticks;
    v1::MatchResult result;
    std::string replay;
    bool voided = false;
    bool freezes_at_last_tick = false;
    absl::Time renewed_at;
  };

  explicit ScriptedRegistry(FakeScheduler& scheduler) : scheduler_(scheduler) {}

  void Call(const v1::ClaimMatchesRequest& request, Done<v1::ClaimMatchesResponse> done) override {
    last_claim = request;
    Serve(request, std::move(done), absl::Milliseconds(10), &ScriptedRegistry::Claim);
  }
  void Call(const v1::ListTicksRequest& request, Done<v1::ListTicksResponse> done) override {
    Serve(request, std::move(done), takes, &ScriptedRegistry::List);
  }
  void Call(const v1::StoreTicksRequest& request, Done<v1::StoreTicksResponse> done) override {
    store_calls.push_back(request);
    if (refuses_ticks && request.writes(0).has_tick()) {
      return scheduler_.After(takes, [done] { done(absl::InternalError("refused")); });
    }
    Serve(request, std::move(done), takes, &ScriptedRegistry::Store);
  }
  void Call(const v1::ReleaseMatchesRequest& request,
            Done<v1::ReleaseMatchesResponse> done) override {
    Serve(request, std::move(done), takes, &ScriptedRegistry::Release);
  }

  // Match n is rows[n - 1].
  std::deque<Row> rows;
  std::vector<v1::StoreTicksRequest> store_calls;
  v1::ClaimMatchesRequest last_claim;
  // How long a call takes to get there. Its answer comes at once.
  absl::Duration takes;
  bool away = false;
  // Whether calls that bring a tick fail, though renewals work.
  bool refuses_ticks = false;
  // Whether calls take effect, but are answered with a failure.
  bool loses_replies = false;

 private:
  static constexpr size_t kTicksPerPage = 7;

  template <typename Request, typename Response>
  void Serve(const Request& request, Done<Response> done, absl::Duration delay,
             Response (ScriptedRegistry::*handle)(const Request&)) {
    scheduler_.After(delay, [this, request, done = std::move(done), handle] {
      if (away) return done(absl::UnavailableError("away"));
      Response response = (this->*handle)(request);
      loses_replies ? done(absl::DeadlineExceededError("lost")) : done(std::move(response));
    });
  }

  v1::ClaimMatchesResponse Claim(const v1::ClaimMatchesRequest& request) {
    v1::ClaimMatchesResponse response;
    for (Row& row : rows) {
      if (!row.holder.empty() || request.host_id() == leaver_) continue;
      row.holder = request.host_id();
      row.claim.mutable_lease()->set_fence(row.claim.lease().fence() + 1);
      row.claim.set_stored_ticks(row.ticks.size());
      *response.add_matches() = row.claim;
    }
    return response;
  }

  v1::ListTicksResponse List(const v1::ListTicksRequest& request) {
    const Row& row = rows.at(request.lease().match() - 1);
    v1::ListTicksResponse response;
    const size_t end = std::min(row.ticks.size(), request.from_tick() + kTicksPerPage);
    for (size_t tick = request.from_tick(); tick < end; ++tick) {
      *response.add_ticks() = row.ticks[tick];
    }
    return response;
  }

  v1::StoreTicksResponse Store(const v1::StoreTicksRequest& request) {
    v1::StoreTicksResponse response;
    for (const v1::TickWrite& write : request.writes()) {
      Row& row = rows.at(write.lease().match() - 1);
      v1::TickAck& ack = *response.add_acks();
      ack.set_outcome(Write(write, row));
      ack.set_frozen(row.freezes_at_last_tick && write.has_result());
      if (write.access_revision() != row.claim.access().revision()) {
        *ack.mutable_access() = row.claim.access();
      }
    }
    return response;
  }

  v1::WriteOutcome Write(const v1::TickWrite& write, Row& row) {
    if (row.voided) return v1::WRITE_OUTCOME_VOIDED;
    if (write.lease().fence() != row.claim.lease().fence()) return v1::WRITE_OUTCOME_FENCED;
    row.renewed_at = scheduler_.Now();
    if (!write.has_tick()) return v1::WRITE_OUTCOME_STORED;
    if (write.tick().tick() == row.ticks.size()) row.ticks.push_back(write.tick());
    EXPECT_EQ(row.ticks.back().DebugString(), write.tick().DebugString());
    row.result = write.result();
    row.replay = write.replay();
    return v1::WRITE_OUTCOME_STORED;
  }

  v1::ReleaseMatchesResponse Release(const v1::ReleaseMatchesRequest& request) {
    if (request.leaving()) leaver_ = request.host_id();
    for (const v1::Lease& lease : request.leases()) {
      Row& row = rows.at(lease.match() - 1);
      if (row.replay.empty()) row.holder.clear();
    }
    return {};
  }

  FakeScheduler& scheduler_;
  std::string leaver_;
};

}  // namespace darkforest::host
