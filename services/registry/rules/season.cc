#include "services/registry/rules/season.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/game/settings.h"
#include "services/registry/rules/winner.h"

namespace darkforest::registry {

absl::Status CheckIsUnderstood(const v1::Event& event) {
  bool is_newer = event.season_created().rules_version() > kRulesVersion;
  if (event.kind_case() == v1::Event::KIND_NOT_SET || event.has_season_created() ||
      event.has_settings_changed()) {
    v1::Event known = event;
    known.DiscardUnknownFields();
    is_newer |= known.ByteSizeLong() != event.ByteSizeLong();
  }
  if (!is_newer) return absl::OkStatus();
  // Unavailable, so that a caller tries again and may reach a newer replica.
  return Refusal(absl::StatusCode::kUnavailable, "too_old", "event ", event.number(),
                 " was written by a newer darkforest, and this one is too old to read it; the log "
                 "is sound, so upgrade this one");
}

absl::Status Season::Apply(const v1::Event& event, const v1::EventSecrets& secrets) {
  DF_RETURN_IF_ERROR(ApplyInBulk(event, secrets));
  Recount();
  return absl::OkStatus();
}

absl::Status Season::ApplyInBulk(const v1::Event& event, const v1::EventSecrets& secrets) {
  DF_RETURN_IF_ERROR(CheckIsUnderstood(event));
  if (event.number() != last_event() + 1 || event.time() < facts_.last_time() || !CanApply(event)) {
    return Refusal(absl::StatusCode::kDataLoss, "damaged_log", "event ", event.number(),
                   " cannot follow event ", last_event(), " of season ", id(),
                   "; restore the database from a backup");
  }
  // These two keep the results as they stand.
  if (event.has_results_frozen() || event.has_season_finalised()) Recount();
  facts_.set_last_event(event.number());
  facts_.set_last_time(event.time());
  if (!event.request_id().empty()) requests_.insert(event.request_id());
  Change(event, secrets);
  UpdateProvisionalWinner();
  return absl::OkStatus();
}

void Season::UpdateProvisionalWinner() {
  if (ended() && !finalised()) facts_.set_winner(WinnerOf(*this).value());
}

// Whether everything that the event names exists, and is in a state to be changed so.
bool Season::CanApply(const v1::Event& event) const {
  if (event.has_season_created() != (last_event() == 0)) return false;
  const auto can_score = [this](const v1::Award& award) {
    return roster_.IsActive(PlayerOf(award)) && !roster_[PlayerOf(award)].banned;
  };
  const auto can_sit = [this](const v1::Seat& seat) {
    return seat.player() <= roster_.size() &&
           seat.version() <= versions_.Of(PlayerOf(seat)).versions.size();
  };
  switch (event.kind_case()) {
    case v1::Event::kSettingsChanged:
      return CompleteSettings(event.settings_changed().changes(), settings(), rules_version()).ok();
    case v1::Event::kRegistered:
      return event.registered().player() == roster_.size() + 1 &&
             ParseAddress(event.registered().address()).has_value();
    case v1::Event::kCheckedIn:
      return roster_.IsActive(PlayerOf(event.checked_in())) &&
             (facts_.released() == 0 || IsFirstInQueue(PlayerOf(event.checked_in())));
    case v1::Event::kDisqualified:
      return roster_.IsActive(PlayerOf(event.disqualified())) &&
             event.disqualified().cause() != v1::OUT_CAUSE_UNSPECIFIED;
    case v1::Event::kBanned:
      return roster_.Has(PlayerOf(event.banned()));
    case v1::Event::kUnbanned:
    case v1::Event::kPointsAdjusted:
    case v1::Event::kRenamed:
    case v1::Event::kSeasonFinalised:
      return CanApplyRuling(event);
    case v1::Event::kSeasonEnded:
      return event.season_ended().winner() <= roster_.size();
    case v1::Event::kResultsFrozen:
      return !frozen();
    case v1::Event::kCheckInQueued:
      return roster_.Has(PlayerOf(event.check_in_queued())) &&
             QueuedCheckInOf(PlayerOf(event.check_in_queued())) == nullptr;
    case v1::Event::kCheckInDropped:
      return IsFirstInQueue(PlayerOf(event.check_in_dropped()));
    case v1::Event::kSecretReplaced:
      return roster_.Has(PlayerOf(event.secret_replaced()));
    case v1::Event::kTokenReset:
      return roster_.Has(PlayerOf(event.token_reset()));
    case v1::Event::kTokenRevoked:
      return FindIssuedToken(event.token_revoked().label()) != nullptr;
    case v1::Event::kVersionSubmitted:
      return roster_.Has(PlayerOf(event.version_submitted())) &&
             versions_.CanApply(event.version_submitted());
    case v1::Event::kVersionChecked:
      return versions_.CanApply(event.version_checked());
    case v1::Event::kMatchOpened:
      return event.match_opened().match() == matches_.size() + 1 &&
             std::ranges::all_of(event.match_opened().seats(), can_sit);
    case v1::Event::kMatchScored:
      return running_.contains(event.match_scored().match()) &&
             running_.at(event.match_scored().match()).opened().seats_size() ==
                 event.match_scored().result().seats_size() &&
             std::ranges::all_of(event.match_scored().awards(), can_score);
    case v1::Event::kScoreVoided:
      return StateOf(event.score_voided().match()) == v1::MATCH_STATE_SCORED;
    case v1::Event::kMatchVoided:
      return running_.contains(event.match_voided().match());
    default:
      return event.kind_case() != v1::Event::KIND_NOT_SET;
  }
}

bool Season::IsFirstInQueue(PlayerNumber player) const {
  return !check_in_queue_.empty() && PlayerOf(check_in_queue_.front()) == player;
}

bool Season::HasStaleSecret(PlayerNumber player) const {
  return has_check_ins() && !ended() && roster_.IsActive(player) &&
         roster_[player].secret_restarts != facts_.restarts();
}

bool Season::CreditsOutages() const {
  return settings().check_in().outage_credit() && has_check_ins() && !ended();
}

bool Season::CreditsSilence() const {
  return settings().check_in().sequencer() && CreditsOutages();
}

Instant Season::SilentSince() const { return std::max(Instant(facts_.silent_since()), start()); }

const v1::StoredToken* Season::FindIssuedToken(absl::string_view label) const {
  for (const v1::StoredToken& token : facts_.tokens()) {
    if (token.issued().label() == label) return &token;
  }
  return nullptr;
}

const Invite* Season::FindInvite(const Bytes32& hash) const {
  const auto found = invites_.find(hash);
  return found == invites_.end() ? nullptr : &found->second;
}

const v1::CheckInQueued* Season::QueuedCheckInOf(PlayerNumber player) const {
  const auto found = places_in_queue_.find(player);
  return found == places_in_queue_.end() ? nullptr
                                         : &check_in_queue_[found->second - first_place_in_queue_];
}

Secret Season::SeedOf(uint32_t match) const {
  const auto found = running_.find(match);
  return found == running_.end() ? Secret() : SecretOrZeros(found->second.seed());
}

v1::MatchState Season::StateOf(uint32_t match) const {
  return match < 1 || match > matches_.size() ? v1::MATCH_STATE_UNSPECIFIED
                                              : matches_[match - 1].state;
}

uint32_t Season::MatchOf(PlayerNumber player) const {
  const auto found = seated_.find(player);
  return found == seated_.end() ? 0 : found->second;
}

uint32_t Season::SeatedVersionOf(PlayerNumber player) const {
  const uint32_t match = MatchOf(player);
  if (match == 0 || versions_.Of(player).playing == 0) return 0;
  const auto& seats = running_.at(match).opened().seats();
  return std::ranges::find(seats, player.value(), &v1::Seat::player)->version();
}

}  // namespace darkforest::registry
