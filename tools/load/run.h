#pragma once

#include <string>

#include "absl/time/time.h"
#include "common/base/random.h"
#include "common/game/token.h"
#include "common/rpc/event_loop.h"
#include "common/system/entropy.h"
#include "darkforest/v1/registry_service.pb.h"
#include "tools/load/tally.h"

namespace darkforest::load {

// What the made-up players of one run share. Only the loop's thread may touch it while that runs.
struct Run {
  // A request with a fresh token, and a name that no other run will have taken.
  v1::RegisterRequest NewRegistration() {
    v1::RegisterRequest request;
    request.set_season(season.id());
    request.set_name("load-" + DrawToken(random).substr(0, 12));
    request.set_token(DrawToken(random));
    return request;
  }

  v1::CheckInRequest NewCheckIn(uint64_t nonce) {
    v1::CheckInRequest request;
    request.set_nonce(nonce);
    request.set_entropy(AsString(random.NextBytes32()));
    return request;
  }

  // Spread out, so that thousands of players do not all come back at one moment.
  absl::Duration RetryPause() { return absl::Milliseconds(100 + random.Below(600)); }

  v1::Season season;
  EventLoop loop;
  Random random{SystemSeed()};
  Tally tally;
};

}  // namespace darkforest::load
