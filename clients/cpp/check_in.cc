#include "clients/cpp/check_in.h"

#include <algorithm>

#include "common/core/roll.h"
#include "common/core/status.h"
#include "common/system/entropy.h"

namespace darkforest {
namespace {

// Long enough for the sequencer's longest wait, and a retry.
constexpr absl::Duration kMarginWithoutGrace = absl::Seconds(15);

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
    due -= std::min(kMarginWithoutGrace, absl::Seconds(rules.interval_seconds()) / 2);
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

absl::StatusOr<v1::CheckInResponse> CheckInAndVerify(const RegistryClient& registry,
                                                     const Situation& before) {
  v1::CheckInRequest request;
  request.set_nonce(before.player.nonce());
  request.set_entropy(AsString(SystemSeed()));
  DF_ASSIGN_OR_RETURN(v1::CheckInResponse response, registry.CheckIn(request));
  DF_RETURN_IF_ERROR(
      VerifyCheckIn(request, response.check_in(), before.player, before.season.settings()));
  return response;
}

}  // namespace darkforest
