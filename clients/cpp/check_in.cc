#include "clients/cpp/check_in.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/game/roll.h"
#include "common/game/settings.h"
#include "common/system/entropy.h"

namespace darkforest {
namespace {

// Each try shows the registry a roll that it could refuse, so there are few.
constexpr int kMostCheckInTries = 3;

}  // namespace

absl::StatusOr<Situation> Situation::Fetch(const RegistryClient& registry) {
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse season, registry.GetSeason());
  DF_ASSIGN_OR_RETURN(const v1::GetPlayerResponse player, registry.GetPlayer());
  return Situation{season.season(), player.player(), absl::FromUnixMillis(player.now_ms())};
}

bool Situation::MustCheckIn() const {
  return season.state() != v1::SEASON_STATE_ENDED && player.active() && player.deadline() != 0;
}

bool Situation::IsEarly() const { return now < absl::FromUnixSeconds(player.grace_opens_at()); }

absl::Duration Situation::UntilCheckIn() const {
  const v1::CheckInSettings& rules = season.settings().check_in();
  absl::Time due = absl::FromUnixSeconds(player.grace_opens_at());
  if (rules.grace_seconds() == 0) {
    // The window is rounded up to whole seconds, which could make it the whole interval.
    due -= std::min(absl::Seconds(CheckInWindowSeconds(rules)),
                    absl::Seconds(rules.interval_seconds()) / 2);
  }
  return std::max(due, absl::FromUnixSeconds(season.settings().start())) - now;
}

absl::Status VerifyCheckIn(const v1::CheckInRequest& request, const v1::CheckedIn& roll,
                           const v1::Player& before, const v1::SeasonSettings& settings) {
  const std::optional<Address> address = ParseAddress(before.address());
  if (!address || roll.nonce() != request.nonce() || roll.entropy() != request.entropy()) {
    return Refusal(absl::StatusCode::kDataLoss, "bad_roll",
                   "the registry rolled with another nonce, entropy or address than yours; keep "
                   "your receipts and tell the organiser");
  }
  return VerifyRoll(roll, before.commitment(), *address, settings.check_in());
}

absl::Status CheckMayTryAgain(const Situation& before, const v1::GetPlayerResponse& fresh) {
  if (!fresh.check_ins().empty() &&
      fresh.check_ins(0).checked_in().nonce() >= before.player.nonce()) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "wrong_nonce",
                   "another check-in of yours came first, so this one rolled nothing; `darkforest "
                   "status` shows your deadline");
  }
  if (!before.IsEarly() && fresh.now_ms() / 1000 < fresh.player().grace_opens_at()) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "too_early",
                   "your deadline has just moved, so nothing was rolled; `darkforest status` shows "
                   "when grace opens");
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::CheckInResponse> CheckInAndVerify(const RegistryClient& registry,
                                                     Situation before) {
  for (int tries = 1;; ++tries) {
    v1::CheckInRequest request;
    request.set_nonce(before.player.nonce());
    request.set_entropy(AsString(SystemSeed()));
    absl::StatusOr<v1::CheckInResponse> response = registry.CheckIn(request);
    if (response.ok()) {
      DF_RETURN_IF_ERROR(
          VerifyCheckIn(request, response->check_in(), before.player, before.season.settings()));
    }
    if (ReasonOf(response.status()) != "wrong_nonce" || tries == kMostCheckInTries) return response;

    v1::GetPlayerRequest with_latest_roll;
    with_latest_roll.set_check_ins(1);
    DF_ASSIGN_OR_RETURN(const v1::GetPlayerResponse fresh, registry.GetPlayer(with_latest_roll));
    DF_RETURN_IF_ERROR(CheckMayTryAgain(before, fresh));
    before.player = fresh.player();
    before.now = absl::FromUnixMillis(fresh.now_ms());
  }
}

}  // namespace darkforest
