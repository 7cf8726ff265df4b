#include "services/match/host/match_loader.h"

#include <optional>
#include <utility>

#include "common/base/status.h"
#include "services/match/host/tick_writer.h"

namespace darkforest::host {

struct MatchLoader::Progress {
  absl::Status Start() {
    v1::ReplayHeader header;
    header.set_season(claim.lease().season());
    header.set_match(claim.lease().match());
    header.set_round(claim.round());
    *header.mutable_settings() = claim.settings();
    header.set_seed(claim.seed());
    *header.mutable_seats() = claim.seats();
    DF_ASSIGN_OR_RETURN(Recording recording, Recording::Start(std::move(header)));
    DF_ASSIGN_OR_RETURN(std::vector<SeatedBot> bots, MakeHouseBots(recording));
    SubmittedBots submitted = {claim.limits(),
                               {claim.version_hashes().begin(), claim.version_hashes().end()}};
    loaded.emplace(LoadedMatch{claim.lease(), claim.access(), std::move(recording), std::move(bots),
                               std::move(submitted)});
    return absl::OkStatus();
  }

  absl::Status Play(const v1::ListTicksResponse& page) {
    if (!loaded) DF_RETURN_IF_ERROR(Start());
    for (const v1::StoredTick& tick : page.ticks()) {
      DF_RETURN_IF_ERROR(loaded->recording.Redo(tick));
    }
    if (!loaded->recording.match().over()) return absl::OkStatus();
    return absl::DataLossError("its last tick is stored, but not its result");
  }

  uint32_t played() const { return loaded->recording.match().tick().value(); }

  v1::ClaimedMatch claim;
  std::optional<LoadedMatch> loaded;
  absl::Status status;
};

MatchLoader::MatchLoader(const Environment& environment, v1::ClaimedMatch claim)
    : environment_(environment),
      progress_(std::make_shared<Progress>(Progress{.claim = std::move(claim)})),
      retry_(environment.scheduler.NewAlarm([this] { Fetch(); })) {}

void MatchLoader::Start(Done done) {
  done_ = std::move(done);
  Play({});
}

void MatchLoader::Play(v1::ListTicksResponse page) {
  environment_.scheduler.RunAside(
      [progress = progress_, page = std::move(page)] { progress->status = progress->Play(page); },
      guard_.Wrap([this] { FetchOrFinish(); }));
}

void MatchLoader::FetchOrFinish() {
  if (!progress_->status.ok()) return std::exchange(done_, {})(progress_->status);
  if (progress_->played() < progress_->claim.stored_ticks()) return Fetch();
  std::exchange(done_, {})(*std::move(progress_->loaded));
}

void MatchLoader::Fetch() {
  v1::ListTicksRequest request;
  *request.mutable_lease() = progress_->claim.lease();
  request.set_from_tick(progress_->played());
  environment_.registry.Call(
      request, guard_.Wrap([this](absl::StatusOr<v1::ListTicksResponse> page) {
        if (absl::IsUnavailable(page.status()) || absl::IsDeadlineExceeded(page.status())) {
          return retry_->SetAt(environment_.scheduler.Now() + kRetryAfter);
        }
        if (page.ok() && !page->ticks().empty()) return Play(*std::move(page));
        progress_->status =
            page.ok() ? absl::DataLossError("a stored tick is missing") : page.status();
        FetchOrFinish();
      }));
}

}  // namespace darkforest::host
