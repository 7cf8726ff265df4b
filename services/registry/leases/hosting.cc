#include "services/registry/leases/hosting.h"

#include <algorithm>
#include <string>

#include "common/base/status.h"
#include "services/registry/log/store_transaction.h"

namespace darkforest::registry {
namespace {

// A host renews a lease whenever a caller's token has to be checked. A renewal that gains less than
// this is not stored, so that callers cannot drive commits.
constexpr absl::Duration kLeastRenewal = absl::Seconds(1);

bool IsWorthStoring(const LeaseRow& before, const LeaseRow& after) {
  return after.stored_ticks != before.stored_ticks || after.state != before.state ||
         after.fruitless_claims != before.fruitless_claims ||
         absl::AbsDuration(after.expires_at - before.expires_at) >= kLeastRenewal;
}

}  // namespace

Hosting::Hosting(Store& store, Observer& observer, const Bytes32& admin_token_hash, Finish finish,
                 bool alone)
    : store_(store),
      observer_(observer),
      finish_(std::move(finish)),
      parts_(store, admin_token_hash),
      claims_(store, observer, parts_, alone) {}

void Hosting::Submit(v1::ClaimMatchesRequest request, Done<v1::ClaimMatchesResponse> done) {
  claims_.Add(std::move(request), std::move(done));
}

void Hosting::Submit(const v1::ListTicksRequest& request, const Done<v1::ListTicksResponse>& done) {
  done(parts_.Ticks(IdOf(request.lease()), request.from_tick()));
}

void Hosting::Submit(v1::StoreTicksRequest request, Done<v1::StoreTicksResponse> done) {
  calls_.push_back(std::make_shared<StoreCall>(
      StoreCall{.request = std::move(request), .done = std::move(done)}));
}

void Hosting::Submit(const v1::ReleaseMatchesRequest& request,
                     const Done<v1::ReleaseMatchesResponse>& done) {
  // Stores earlier ticks first, since the release would make their writes fail.
  Work();
  if (absl::Status status = Release(request); !status.ok()) return done(std::move(status));
  done(v1::ReleaseMatchesResponse());
  claims_.Poll();
}

void Hosting::Work() {
  if (const std::vector<std::shared_ptr<StoreCall>> calls = std::exchange(calls_, {});
      !calls.empty()) {
    const absl::Status status = StoreCalls(calls);
    if (!status.ok()) claims_.NoteFailure();
    for (const std::shared_ptr<StoreCall>& call : calls) {
      status.ok() ? FinishMatches(call) : call->done(status);
    }
  }
  claims_.Work();
}

absl::Status Hosting::StoreCalls(const std::vector<std::shared_ptr<StoreCall>>& calls) {
  std::vector<MatchId> matches;
  for (const std::shared_ptr<StoreCall>& call : calls) {
    for (const v1::TickWrite& write : call->request.writes()) {
      call->response.add_acks();
      if (!write.has_result()) matches.push_back(IdOf(write.lease()));
    }
  }
  if (matches.empty()) return absl::OkStatus();

  return Transact(store_, observer_, [&]() -> absl::StatusOr<Ending> {
    DF_ASSIGN_OR_RETURN(Leases leases, LockLeases(store_, matches));
    DF_ASSIGN_OR_RETURN(const absl::Time now, store_.Now());
    const Leases before = leases;
    for (const std::shared_ptr<StoreCall>& call : calls) {
      for (int i = 0; i < call->request.writes_size(); ++i) {
        const v1::TickWrite& write = call->request.writes(i);
        if (write.has_result()) continue;
        DF_RETURN_IF_ERROR(StoreWrite(leases, write, now, *call->response.mutable_acks(i)));
      }
    }
    Ending ending = Ending::kNothingToCommit;
    for (const auto& [id, lease] : leases) {
      if (!IsWorthStoring(before.at(id), lease)) continue;
      store_.PutLease(lease);
      ending = Ending::kCommit;
    }
    return ending;
  });
}

absl::Status Hosting::StoreWrite(Leases& leases, const v1::TickWrite& write, absl::Time now,
                                 v1::TickAck& ack) {
  const auto found = leases.find(IdOf(write.lease()));
  if (found == leases.end()) {
    // The database was restored to a time before this match opened.
    ack.set_outcome(v1::WRITE_OUTCOME_VOIDED);
    return absl::OkStatus();
  }
  LeaseRow& lease = found->second;
  const uint32_t next_tick = lease.stored_ticks;
  ack.set_outcome(Admit(lease, write, now));
  if (lease.stored_ticks > next_tick) {
    store_.AppendTick(lease.id, next_tick, write.tick().SerializeAsString());
  }
  if (ack.outcome() == v1::WRITE_OUTCOME_STORED && lease.state == LeaseState::kRunning &&
      write.access_revision() != parts_.AccessRevision(lease)) {
    DF_ASSIGN_OR_RETURN(*ack.mutable_access(), parts_.Access(lease));
  }
  return absl::OkStatus();
}

// From here on only the log's thread touches the call, and answers it after its last write.
void Hosting::FinishMatches(const std::shared_ptr<StoreCall>& call) {
  const auto& writes = call->request.writes();
  call->unfinished = static_cast<int>(std::ranges::count_if(writes, &v1::TickWrite::has_result));
  if (call->unfinished == 0) return call->done(std::move(call->response));

  for (int i = 0; i < writes.size(); ++i) {
    if (!writes[i].has_result()) continue;
    Done<v1::TickAck> done = [call, i](absl::StatusOr<v1::TickAck> ack) {
      if (ReasonOf(ack.status()) == "unknown_season") {
        ack.emplace().set_outcome(v1::WRITE_OUTCOME_VOIDED);
      }
      call->status.Update(ack.status());
      if (ack.ok()) *call->response.mutable_acks(i) = *std::move(ack);
      if (--call->unfinished > 0) return;
      call->status.ok() ? call->done(std::move(call->response)) : call->done(call->status);
    };
    finish_({call, &writes[i]}, std::move(done));
  }
}

absl::Status Hosting::Release(const v1::ReleaseMatchesRequest& request) {
  if (request.host_id().empty()) return absl::OkStatus();
  absl::btree_map<MatchId, uint64_t> fences;
  for (const v1::Lease& lease : request.leases()) fences[IdOf(lease)] = lease.fence();
  std::vector<MatchId> matches;
  for (const auto& [id, fence] : fences) matches.push_back(id);

  return Transact(store_, observer_, [&]() -> absl::StatusOr<Ending> {
    DF_ASSIGN_OR_RETURN(Leases leases, LockLeases(store_, matches));
    DF_ASSIGN_OR_RETURN(const absl::Time now, store_.Now());
    if (request.leaving()) store_.PutHost({request.host_id(), now, /*leaving=*/true});
    for (auto& [id, lease] : leases) {
      if (lease.state != LeaseState::kRunning || lease.fence != fences.at(id)) continue;
      HandBack(lease, now);
      store_.PutLease(lease);
    }
    return Ending::kCommit;
  });
}

}  // namespace darkforest::registry
