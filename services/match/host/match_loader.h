#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/match/host/callback_guard.h"
#include "services/match/host/environment.h"
#include "services/match/host/live_match.h"

namespace darkforest::host {

// Builds a claimed match: fetches its stored ticks and plays them, off the host's thread.
class MatchLoader {
 public:
  using Done = std::function<void(absl::StatusOr<LoadedMatch>)>;

  MatchLoader(const Environment& environment, v1::ClaimedMatch claim);

  // `done` runs once, later, and may destroy the loader. A registry that is away is waited for.
  void Start(Done done);
  bool started() const { return done_ != nullptr; }

 private:
  struct Progress;

  void Play(v1::ListTicksResponse page);
  void FetchOrFinish();
  void Fetch();

  Environment environment_;
  std::shared_ptr<Progress> progress_;
  Done done_;
  std::unique_ptr<Alarm> retry_;
  CallbackGuard guard_;
};

}  // namespace darkforest::host
