#pragma once

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "clients/cpp/registry_client.h"

namespace darkforest {

// The caller and their season, as the registry last showed them.
struct Situation {
  static absl::StatusOr<Situation> Fetch(const RegistryClient& registry);

  // Whether the player has a deadline still to meet.
  bool MustCheckIn() const;

  // Whether grace has yet to open.
  bool IsEarly() const;

  // How long a careful player waits before checking in: until grace opens, or in a season without
  // grace until just before the deadline.
  absl::Duration UntilCheckIn() const;

  v1::Season season;
  v1::Player player;
  // By the registry's clock.
  absl::Time now;
};

// Fails with `bad_roll` unless `roll` follows from `request`, and from the address and commitment
// that the player had before it. Where the season has a sequencer, its value is taken on trust.
absl::Status VerifyCheckIn(const v1::CheckInRequest& request, const v1::CheckedIn& roll,
                           const v1::Player& before, const v1::SeasonSettings& settings);

// After a `wrong_nonce`, refuses unless a new check-in would stand in for the refused one: nobody
// has rolled since `before`, and it has not become early. `fresh` must hold the latest check-in.
absl::Status CheckMayTryAgain(const Situation& before, const v1::GetPlayerResponse& fresh);

// Checks in with fresh entropy, and verifies the roll. If the registry has replaced the player's
// secret since `before`, as it does after a restart, this starts again with other entropy.
absl::StatusOr<v1::CheckInResponse> CheckInAndVerify(const RegistryClient& registry,
                                                     Situation before);

}  // namespace darkforest
