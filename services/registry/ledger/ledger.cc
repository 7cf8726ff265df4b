#include "services/registry/ledger/ledger.h"

#include <iterator>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/core/limits.h"
#include "common/core/status.h"
#include "services/registry/ledger/simple_call.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/page.h"

namespace darkforest::registry {
namespace {

constexpr int kListsAtATime = 4;

v1::Season WithoutMap(v1::Season season) {
  season.mutable_settings()->mutable_matches()->clear_map();
  return season;
}

v1::CreateSeasonResponse Created(const Reading& reading) {
  v1::CreateSeasonResponse response;
  *response.mutable_season() = reading.Describe();
  *response.mutable_receipt() = reading.Receipt();
  return response;
}

}  // namespace

Ledger::Ledger(Store& store, Observer& observer, LedgerOptions options)
    : store_(store), observer_(observer), options_(std::move(options)), entropy_(options_.seed) {}

template <typename Request, typename Response>
void Ledger::AddSurvey(absl::StatusOr<Response> (Ledger::*answer)(const Request&), Request request,
                       Done<Response> done) {
  surveys_.push_back([this, answer, request = std::move(request),
                      done = std::move(done)](const absl::Status& refreshed) {
    refreshed.ok() ? done((this->*answer)(request)) : done(refreshed);
  });
}

void Ledger::Submit(std::unique_ptr<Call> call) {
  if (!call->route.lists) {
    calls_.push_back(std::move(call));
  } else if (lists_.size() < limits::kQueuedCalls) {
    lists_.push_back(std::move(call));
  } else {
    call->Refuse(Overloaded());
  }
}

void Ledger::Submit(v1::CreateSeasonRequest request, Done<v1::CreateSeasonResponse> done) {
  AddSurvey(&Ledger::Create, std::move(request), std::move(done));
}

void Ledger::Submit(v1::ListSeasonsRequest request, Done<v1::ListSeasonsResponse> done) {
  AddSurvey(&Ledger::List, std::move(request), std::move(done));
}

void Ledger::Submit(v1::HeartbeatRequest request, Done<v1::HeartbeatResponse> done) {
  AddSurvey(&Ledger::Beat, std::move(request), std::move(done));
}

void Ledger::Submit(v1::IdentifyTokensRequest request, Done<v1::IdentifyTokensResponse> done) {
  AddSurvey(&Ledger::Identify, std::move(request), std::move(done));
}

void Ledger::Work() {
  if (!has_work()) return;
  for (int taken = 0; taken < kListsAtATime && !lists_.empty(); ++taken) {
    calls_.push_back(std::move(lists_.front()));
    lists_.pop_front();
  }
  const absl::Status refreshed = Refresh();
  for (const Survey& survey : std::exchange(surveys_, {})) survey(refreshed);

  for (std::unique_ptr<Call>& call : std::exchange(calls_, {})) {
    const absl::StatusOr<Keeper*> keeper =
        refreshed.ok() ? FindKeeper(keepers_, call->route, options_) : refreshed;
    if (keeper.ok()) {
      (*keeper)->Submit(std::move(call));
    } else {
      call->Refuse(keeper.status());
    }
  }
  for (auto& [id, keeper] : keepers_) keeper.Work();
}

void Ledger::Poll() {
  const absl::Status refreshed = Refresh();
  observer_.Polled(refreshed);
  for (auto& [id, keeper] : keepers_)
    refreshed.ok() ? keeper.Poll() : keeper.RefuseWaits(refreshed);
}

absl::StatusOr<v1::CreateSeasonResponse> Ledger::Create(const v1::CreateSeasonRequest& request) {
  for (;;) {
    for (auto& [id, keeper] : keepers_) {
      if (!keeper.status().ok() && !IsDamage(keeper.status())) return keeper.status();
      if (keeper.status().ok() && keeper.reading().season.HasRequest(request.request_id())) {
        DF_RETURN_IF_ERROR(keeper.Settle().status());
        return Created(keeper.reading());
      }
    }
    const uint32_t id = keepers_.empty() ? 1 : keepers_.rbegin()->first + 1;
    const auto decide = [&](Batch& batch) -> absl::StatusOr<v1::CreateSeasonResponse> {
      if (batch.season.last_event() != 0) return absl::AbortedError("another replica took the id");
      DF_RETURN_IF_ERROR(CreateSeason(batch.turn, id, request));
      return Created(batch);
    };
    absl::StatusOr<v1::CreateSeasonResponse> created;
    Keeper& keeper = KeeperOf(id);
    keeper.Follow({.id = id}, clock_);
    keeper.Submit(MakeSimpleCall<v1::CreateSeasonResponse>(
        {}, decide, [&created](auto result) { created = std::move(result); }));
    keeper.Work();
    if (!created.ok()) keepers_.erase(id);
    if (!absl::IsAborted(created.status())) return created;
    DF_RETURN_IF_ERROR(Refresh());
  }
}

absl::StatusOr<v1::ListSeasonsResponse> Ledger::List(const v1::ListSeasonsRequest& request) {
  DF_ASSIGN_OR_RETURN(const Page page, ReadPage(request.page_size(), request.page_token()));
  v1::ListSeasonsResponse response;
  for (auto next = keepers_.upper_bound(page.position); next != keepers_.end(); ++next) {
    auto& [id, keeper] = *next;
    if (response.seasons_size() > static_cast<int>(page.size)) break;
    // One damaged season must not hide the others. It is listed by its number alone.
    v1::Season& season = *response.add_seasons();
    season.set_id(id);
    if (IsDamage(keeper.status())) continue;
    DF_RETURN_IF_ERROR(keeper.Settle().status());
    season = WithoutMap(keeper.reading().Describe());
  }
  return PageOfSeasons(page, std::move(response));
}

absl::StatusOr<v1::HeartbeatResponse> Ledger::Beat(const v1::HeartbeatRequest& request) {
  if (request.season() != 0) {
    DF_RETURN_IF_ERROR(FindKeeper(keepers_, {.season = request.season()}, options_).status());
  }
  v1::HeartbeatResponse response;
  absl::Status failure;
  for (auto& [id, keeper] : keepers_) {
    if (request.season() != 0 && request.season() != id) continue;
    const absl::StatusOr<Settled> settled = keeper.Settle();
    failure.Update(settled.status());
    if (!settled.ok()) continue;
    v1::SeasonHeartbeat& beat = *response.add_seasons();
    *beat.mutable_season() = WithoutMap(keeper.reading().Describe());
    beat.set_lapses(settled->lapses);
    beat.set_ended(settled->ended);
  }
  DF_RETURN_IF_ERROR(failure);
  return response;
}

absl::StatusOr<v1::IdentifyTokensResponse> Ledger::Identify(
    const v1::IdentifyTokensRequest& request) {
  v1::IdentifyTokensResponse response;
  for (const std::string& hash : request.token_hashes()) {
    DF_ASSIGN_OR_RETURN(*response.add_identities(),
                        IdentifyToken(keepers_, BytesOrZeros(hash), options_));
  }
  return response;
}

absl::Status Ledger::Refresh() {
  DF_ASSIGN_OR_RETURN(const std::vector<SeasonRow> rows, store_.ListSeasons());
  DF_ASSIGN_OR_RETURN(clock_, store_.Now());
  // Seasons are numbered in order, so a rewind can only have taken the latest.
  while (!keepers_.empty() && (rows.empty() || keepers_.rbegin()->first > rows.back().id)) {
    auto& [id, keeper] = *keepers_.rbegin();
    observer_.Warn(absl::StrCat("season ", id, " is gone from the database"));
    observer_.LogRewound(id);
    keeper.RefuseWaits(Refusal(absl::StatusCode::kNotFound, "unknown_season",
                               "the database went back to before this season was created; ask the "
                               "organiser which season to join"));
    keepers_.erase(std::prev(keepers_.end()));
  }
  for (const SeasonRow& row : rows) KeeperOf(row.id).Follow(row, clock_);
  return absl::OkStatus();
}

Keeper& Ledger::KeeperOf(uint32_t season) {
  if (const auto found = keepers_.find(season); found != keepers_.end()) return found->second;
  return keepers_.try_emplace(season, store_, observer_, options_, season, entropy_.NextBytes32())
      .first->second;
}

absl::Status RecordRestore(Store& store, const Bytes32& seed) {
  Observer silent;
  Ledger ledger(store, silent, {.seed = seed});
  absl::Status status;
  ledger.Submit(v1::HeartbeatRequest(), [&status](const auto& beat) { status = beat.status(); });
  ledger.Work();
  return status;
}

}  // namespace darkforest::registry
