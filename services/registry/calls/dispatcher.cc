#include "services/registry/calls/dispatcher.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "services/registry/calls/routing.h"
#include "services/registry/calls/simple_call.h"
#include "services/registry/leases/bot_updater.h"
#include "services/registry/log/season_time.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/finals.h"
#include "services/registry/rules/page.h"

namespace darkforest::registry {
namespace {

constexpr int kListsAtATime = 4;

v1::CreateSeasonResponse Created(const ReadContext& context) {
  v1::CreateSeasonResponse response;
  *response.mutable_season() = context.Describe();
  *response.mutable_receipt() = context.Receipt();
  return response;
}

// Empty unless the request is for a final.
absl::StatusOr<std::vector<Finalist>> FinalistsFor(const v1::CreateSeasonRequest& request,
                                                   SeasonDirectory& seasons) {
  if (request.from_season() == 0 && request.top() == 0) return std::vector<Finalist>();
  DF_ASSIGN_OR_RETURN(SeasonRunner* const source, seasons.Use(request.from_season()));
  DF_RETURN_IF_ERROR(source->Settle().status());
  return FinalistsOf(source->context().season, request.top(), source->context().now);
}

}  // namespace

Dispatcher::Dispatcher(Store& store, Observer& observer, DispatcherOptions options)
    : observer_(observer), options_(std::move(options)), seasons_(store, observer, options_) {}

void Dispatcher::Submit(std::unique_ptr<Call> call) {
  if (!call->route.lists) {
    calls_.push_back(std::move(call));
  } else if (lists_.size() < limits::kQueuedCalls) {
    lists_.push_back(std::move(call));
  } else {
    call->Refuse(Overloaded());
  }
}

void Dispatcher::Work() {
  if (!has_work()) return;
  quiet_for_ = absl::ZeroDuration();
  for (int taken = 0; taken < kListsAtATime && !lists_.empty(); ++taken) {
    calls_.push_back(std::move(lists_.front()));
    lists_.pop_front();
  }
  seasons_.BeginPass();
  for (const CrossSeasonCall& call : std::exchange(cross_season_calls_, {}))
    call(seasons_.Refresh());

  std::set<uint32_t> called;
  const auto hand_over = [&](std::unique_ptr<Call>& call) -> absl::Status {
    DF_ASSIGN_OR_RETURN(const uint32_t season, FindSeason(seasons_, call->route, options_));
    DF_ASSIGN_OR_RETURN(SeasonRunner* const runner, seasons_.Use(season));
    runner->Submit(std::move(call));
    called.insert(season);
    return absl::OkStatus();
  };
  for (std::unique_ptr<Call>& call : std::exchange(calls_, {})) {
    if (const absl::Status status = hand_over(call); !status.ok()) call->Refuse(status);
  }
  for (const uint32_t season : called) {
    if (SeasonRunner* const runner = seasons_.IfLoaded(season)) runner->Work();
  }
}

void Dispatcher::Poll() {
  const absl::Status refreshed = Refresh();
  observer_.Polled(refreshed);
  quiet_for_ = refreshed.ok() ? kNoteEvery : absl::ZeroDuration();
  for (const uint32_t season : std::set(seasons_.loaded())) {
    SeasonRunner& runner = *seasons_.IfLoaded(season);
    refreshed.ok() ? runner.Poll() : runner.RefuseAll(refreshed);
    quiet_for_ = std::min(quiet_for_, runner.QuietFor());
    seasons_.UnloadIfUnused(season);
  }
}

absl::Status Dispatcher::Refresh() {
  seasons_.BeginPass();
  return seasons_.Refresh();
}

absl::StatusOr<v1::CreateSeasonResponse> Dispatcher::Answer(
    const v1::CreateSeasonRequest& request) {
  for (;;) {
    DF_ASSIGN_OR_RETURN(const uint32_t retried, seasons_.WithRequest(request.request_id()));
    if (retried != 0) {
      DF_ASSIGN_OR_RETURN(SeasonRunner* const runner, seasons_.Use(retried));
      DF_RETURN_IF_ERROR(runner->Settle().status());
      return Created(runner->context());
    }
    DF_ASSIGN_OR_RETURN(const std::vector<Finalist> finalists, FinalistsFor(request, seasons_));
    SeasonRunner& runner = seasons_.Add();
    const auto decide = [&](BatchContext& batch) -> absl::StatusOr<v1::CreateSeasonResponse> {
      if (batch.season.last_event() != 0) return absl::AbortedError("another replica took the id");
      DF_RETURN_IF_ERROR(finalists.empty()
                             ? CreateSeason(batch.txn, seasons_.count(), request)
                             : CreateFinal(batch.txn, seasons_.count(), request, finalists));
      for (uint32_t place = 1; const Finalist& finalist : finalists) {
        const PlayerNumber player(place++);
        if (batch.season.versions().Of(player).playing == 0) continue;
        batch.bots.CarryOver(
            {request.from_season(), finalist.player.number(), finalist.player.version()}, player);
      }
      return Created(batch);
    };
    absl::StatusOr<v1::CreateSeasonResponse> created;
    runner.Submit(MakeSimpleCall<v1::CreateSeasonResponse>(
        {}, decide, [&created](auto result) { created = std::move(result); }));
    runner.Work();
    if (!created.ok()) seasons_.RemoveLast();
    if (!absl::IsAborted(created.status())) return created;
    DF_RETURN_IF_ERROR(Refresh());
  }
}

absl::StatusOr<v1::ListSeasonsResponse> Dispatcher::Answer(const v1::ListSeasonsRequest& request) {
  DF_ASSIGN_OR_RETURN(const Page page, ReadPage(request.page_size(), request.page_token()));
  v1::ListSeasonsResponse response;
  for (uint32_t before = page.position; before < seasons_.count(); ++before) {
    if (response.seasons_size() > static_cast<int>(page.size)) break;
    // One damaged season must not hide the others. It is listed by its number alone.
    v1::Season& season = *response.add_seasons();
    season.set_id(before + 1);
    const absl::Status settled = Settle(season.id()).status();
    if (IsDamage(settled)) continue;
    DF_RETURN_IF_ERROR(settled);
    season = seasons_.Describe(season.id());
  }
  return PageOfSeasons(page, std::move(response));
}

absl::StatusOr<v1::HeartbeatResponse> Dispatcher::Answer(const v1::HeartbeatRequest& request) {
  if (request.season() > seasons_.count()) return seasons_.Use(request.season()).status();
  v1::HeartbeatResponse response;
  absl::Status failure;
  for (uint32_t season = 1; season <= seasons_.count(); ++season) {
    if (request.season() != 0 && request.season() != season) continue;
    const absl::StatusOr<Settled> settled = Settle(season);
    failure.Update(settled.status());
    if (!settled.ok()) continue;
    v1::SeasonHeartbeat& beat = *response.add_seasons();
    *beat.mutable_season() = seasons_.Describe(season);
    beat.set_lapses(settled->lapses);
    beat.set_ended(settled->ended);
  }
  DF_RETURN_IF_ERROR(failure);
  return response;
}

absl::StatusOr<v1::IdentifyTokensResponse> Dispatcher::Answer(
    const v1::IdentifyTokensRequest& request) {
  v1::IdentifyTokensResponse response;
  for (const std::string& hash : request.token_hashes()) {
    DF_ASSIGN_OR_RETURN(*response.add_identities(),
                        IdentifyToken(seasons_, BytesOrZeros(hash), options_));
  }
  return response;
}

absl::StatusOr<Settled> Dispatcher::Settle(uint32_t season) {
  SeasonRunner* const runner = seasons_.IfLoaded(season);
  return runner == nullptr ? Settled{} : runner->Settle();
}

absl::Status RecordRestore(Store& store, const Bytes32& seed) {
  Observer silent;
  Dispatcher dispatcher(store, silent, {.seed = seed});
  absl::Status status;
  dispatcher.Submit(v1::HeartbeatRequest(),
                    [&status](const auto& beat) { status = beat.status(); });
  dispatcher.Work();
  return status;
}

}  // namespace darkforest::registry
