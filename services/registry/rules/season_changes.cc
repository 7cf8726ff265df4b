// What each kind of event does to a season.

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/time/time.h"
#include "absl/types/span.h"
#include "common/game/settings.h"
#include "services/registry/rules/season.h"

namespace darkforest::registry {

void Season::Change(const v1::Event& event, const v1::EventSecrets& secrets) {
  const Instant now(event.time());
  switch (event.kind_case()) {
    case v1::Event::kSeasonCreated:
      return Create(event.season_created(), now);
    case v1::Event::kSettingsChanged:
      return ChangeSettings(event.settings_changed(), now);
    case v1::Event::kTreasuryFunded:
      return facts_.set_treasury(facts_.treasury() + event.treasury_funded().amount());
    case v1::Event::kSeasonEnded:
      return End(event.season_ended(), now);
    case v1::Event::kOutage:
      return MoveDeadlines(event.outage());
    case v1::Event::kRestored:
      return Restore();
    case v1::Event::kRestarted:
      return Restart(event.restarted());
    case v1::Event::kResultsFrozen:
      return FreezeResults();
    case v1::Event::kRegistered:
      return Register(event.registered(), secrets, now);
    case v1::Event::kCheckedIn:
      return CheckIn(event.checked_in(), secrets);
    case v1::Event::kDisqualified:
      return Disqualify(event.disqualified(), now);
    case v1::Event::kBanned:
      return Ban(event.banned());
    case v1::Event::kUnbanned:
    case v1::Event::kPointsAdjusted:
    case v1::Event::kRenamed:
    case v1::Event::kAnnounced:
    case v1::Event::kSeasonFinalised:
      return ApplyRuling(event);
    case v1::Event::kSecretReplaced:
      return ReplaceSecret(event.secret_replaced(), secrets);
    case v1::Event::kRandomSet:
      return SetRandom(event.random_set(), now);
    case v1::Event::kCheckInQueued:
      return Enqueue(event.check_in_queued());
    case v1::Event::kCheckInDropped:
      return Dequeue();
    case v1::Event::kInvitesCreated:
      return AddInvites(secrets.invites());
    case v1::Event::kInvitesRevoked:
      return RevokeInvites(secrets.invites());
    case v1::Event::kTokenReset:
      return ResetToken(PlayerOf(event.token_reset()), secrets);
    case v1::Event::kTokenIssued:
      return IssueToken(event.token_issued(), secrets);
    case v1::Event::kTokenRevoked:
      return RevokeToken(event.token_revoked().label());
    case v1::Event::kRoundsHeld:
      return facts_.set_paused(event.rounds_held().paused());
    case v1::Event::kVersionSubmitted:
      return versions_.Apply(event.version_submitted(), now);
    case v1::Event::kVersionChecked:
      return versions_.Apply(event.version_checked());
    case v1::Event::kMatchOpened:
      return OpenMatch(event.match_opened(), secrets, now);
    case v1::Event::kMatchScored:
      return ScoreMatch(event.match_scored(), now);
    case v1::Event::kMatchVoided:
      return CloseMatch(event.match_voided().match(), nullptr, now);
    case v1::Event::kScoreVoided:
      return VoidScore(event.score_voided().match());
    case v1::Event::kReplaysPruned:
      return PruneReplays(Instant(event.replays_pruned().before()));
    case v1::Event::KIND_NOT_SET:
      return;
  }
}

void Season::Create(const v1::SeasonCreated& created, Instant now) {
  facts_.set_id(created.season());
  facts_.set_created_at(now.value());
  facts_.set_rules_version(std::max(created.rules_version(), 1U));
  *facts_.mutable_settings() = created.settings();
  facts_.set_treasury(settings().treasury());
  facts_.set_silent_since(now.value());
  facts_.set_access_revision(last_event());
  roster_.SetStart(start());
  LoadResults({});
}

void Season::ChangeSettings(const v1::SettingsChanged& changed, Instant now) {
  const auto first_deadline = [this] { return start() + settings().check_in().interval_seconds(); };
  const Instant old_first_deadline = first_deadline();
  if (!CreditsSilence()) facts_.set_silent_since(now.value());
  *facts_.mutable_settings() = *CompleteSettings(changed.changes(), settings(), rules_version());
  if (changed.changes().matches().has_per_hour()) facts_.clear_paced_until_ms();
  // These change only before the start, when every deadline is a first one.
  roster_.SetStart(start());
  if (first_deadline() != old_first_deadline) {
    roster_.MoveEveryDeadline(first_deadline() - old_first_deadline);
  }
}

void Season::End(const v1::SeasonEnded& ended, Instant now) {
  facts_.set_ended_at(now.value());
  facts_.set_winner(ended.winner());
  if (rules_version() < 2) facts_.set_finalised_at(now.value());
}

void Season::MoveDeadlines(const v1::Outage& outage) {
  roster_.MoveEveryDeadline(outage.length_seconds());
  if (settings().has_end()) {
    facts_.mutable_settings()->set_end(settings().end() + outage.length_seconds());
  }
  // The sequencer cannot be heard while the registry is away, and that time is credited once.
  if (outage.cause() != v1::OUTAGE_CAUSE_GRANTED) {
    facts_.set_silent_since(SilentSince().value() + outage.length_seconds());
  }
}

void Season::Restore() {
  facts_.set_owed_secret(has_check_ins() && !ended() ? roster_.FirstActiveAfter(kNobody).value()
                                                     : 0);
  AbandonMatches("The database was restored.");
}

void Season::Restart(const v1::Restarted& restarted) {
  facts_.set_restarts(facts_.restarts() + 1);
  if (restarted.voids_matches()) AbandonMatches("No registry ran for longer than outage_after.");
}

void Season::AbandonMatches(const std::string& reason) {
  // The round is drawn again, so a season that counts its rounds needs one more.
  if (settings().has_rounds() && !ended() && !running_.empty() &&
      running_.begin()->first > facts_.last_abandoned_match()) {
    facts_.mutable_settings()->set_rounds(settings().rounds() + 1);
  }
  facts_.set_last_abandoned_match(matches_.size());
  facts_.set_abandoned_because(reason);
}

void Season::FreezeResults() {
  // Running matches lose their spectators.
  facts_.set_access_revision(last_event());
  auto copy = std::make_shared<Season>(*this);
  copy->is_frozen_copy_ = true;
  at_freeze_ = std::move(copy);
}

void Season::Register(const v1::Registered& registered, const v1::EventSecrets& secrets,
                      Instant now) {
  roster_.Add({.registered_at = now,
               .deadline = Instant(registered.deadline()),
               .reward = registered.reward(),
               .token_hash = BytesOrZeros(secrets.token_hash()),
               .secret = SecretOrZeros(secrets.secret()),
               .commitment = BytesOrZeros(registered.commitment()),
               .address = *ParseAddress(registered.address()),
               .secret_restarts = facts_.restarts(),
               .ctfd_user = registered.ctfd().user_id(),
               .ctfd_team = registered.ctfd().team_id()},
              registered.name());
  facts_.set_treasury(facts_.treasury() - registered.reward());
  if (registered.has_qualified()) facts_.set_from_season(registered.qualified().season());
  if (const auto hash = FromBytes(secrets.invite_hash())) {
    Invite& invite = invites_[*hash];
    invite.used = true;
    reserved_names_.Remove(invite.name);
  }
}

void Season::CheckIn(const v1::CheckedIn& check_in, const v1::EventSecrets& secrets) {
  Player& player = roster_.Edit(PlayerOf(check_in));
  player.nonce = check_in.nonce() + 1;
  player.skipped_nonces = 0;
  player.early_streak = check_in.early_streak();
  player.last_check_in = last_event();
  player.last_entropy = BytesOrZeros(check_in.entropy());
  player.secret = SecretOrZeros(secrets.secret());
  player.commitment = BytesOrZeros(check_in.next_commitment());
  if (check_in.out_cause() == v1::OUT_CAUSE_UNSPECIFIED) {
    roster_.SetDeadline(PlayerOf(check_in), Instant(check_in.deadline()));
  } else {
    OweDisqualification(PlayerOf(check_in), check_in.out_cause());
  }
  if (facts_.released() > 0) Dequeue();
}

void Season::Disqualify(const v1::Disqualified& disqualified, Instant now) {
  roster_.PutOut(PlayerOf(disqualified), disqualified.cause(), now);
  facts_.clear_owed_disqualification();
  if (MatchOf(PlayerOf(disqualified)) != 0) facts_.set_access_revision(last_event());
}

void Season::Ban(const v1::Banned& banned) {
  roster_.SetBanned(PlayerOf(banned), true);
  // After the end there is no game to be put out of, so an unban then leaves no trace.
  if (roster_.IsActive(PlayerOf(banned)) && !ended())
    OweDisqualification(PlayerOf(banned), v1::OUT_CAUSE_BANNED);
}

void Season::OweDisqualification(PlayerNumber player, v1::OutCause cause) {
  facts_.mutable_owed_disqualification()->set_player(player.value());
  facts_.mutable_owed_disqualification()->set_cause(cause);
}

void Season::ReplaceSecret(const v1::SecretReplaced& replaced, const v1::EventSecrets& secrets) {
  Player& player = roster_.Edit(PlayerOf(replaced));
  player.secret = SecretOrZeros(secrets.secret());
  player.commitment = BytesOrZeros(replaced.commitment());
  player.secret_restarts = facts_.restarts();
  if (replaced.nonce() != 0) {
    player.nonce = replaced.nonce();
    ++player.skipped_nonces;
  }
  if (facts_.owed_secret() != 0)
    facts_.set_owed_secret(roster_.FirstActiveAfter(PlayerOf(replaced)).value());
}

void Season::SetRandom(const v1::RandomSet& random, Instant now) {
  *facts_.mutable_random() = random;
  facts_.set_silent_since(now.value());
  const auto first_too_late = std::ranges::lower_bound(check_in_queue_, random.published_at_ms(),
                                                       {}, &v1::CheckInQueued::arrived_at_ms);
  facts_.set_released(first_too_late - check_in_queue_.begin());
}

void Season::Enqueue(const v1::CheckInQueued& queued) {
  places_in_queue_[PlayerOf(queued)] = first_place_in_queue_ + check_in_queue_.size();
  check_in_queue_.push_back(queued);
}

void Season::Dequeue() {
  places_in_queue_.erase(PlayerOf(check_in_queue_.front()));
  check_in_queue_.pop_front();
  ++first_place_in_queue_;
  if (facts_.released() > 0) facts_.set_released(facts_.released() - 1);
}

void Season::AddInvites(const google::protobuf::RepeatedPtrField<v1::StoredInvite>& invites) {
  for (const v1::StoredInvite& invite : invites) {
    invites_[BytesOrZeros(invite.hash())] = {invite.name(), invite.used()};
    if (!invite.name().empty() && !invite.used()) {
      reserved_names_.Add(invite.name());
    }
  }
}

void Season::RevokeInvites(const google::protobuf::RepeatedPtrField<v1::StoredInvite>& invites) {
  for (const v1::StoredInvite& invite : invites) {
    const Bytes32 hash = BytesOrZeros(invite.hash());
    reserved_names_.Remove(invites_[hash].name);
    invites_.erase(hash);
    withdrawn_.insert(hash);
  }
}

void Season::ResetToken(PlayerNumber player, const v1::EventSecrets& secrets) {
  withdrawn_.insert(roster_[player].token_hash);
  roster_.SetToken(player, BytesOrZeros(secrets.token_hash()));
  facts_.set_access_revision(last_event());
}

void Season::IssueToken(const v1::TokenIssued& issued, const v1::EventSecrets& secrets) {
  v1::StoredToken& token = *facts_.add_tokens();
  *token.mutable_issued() = issued;
  token.set_hash(secrets.token_hash());
  facts_.set_access_revision(last_event());
}

void Season::RevokeToken(absl::string_view label) {
  const auto token = std::ranges::find(facts_.tokens(), label,
                                       [](const auto& each) { return each.issued().label(); });
  withdrawn_.insert(BytesOrZeros(token->hash()));
  facts_.mutable_tokens()->erase(token);
  facts_.set_access_revision(last_event());
}

void Season::OpenMatch(const v1::MatchOpened& opened, const v1::EventSecrets& secrets,
                       Instant now) {
  if (opened.round() != facts_.rounds()) {
    facts_.set_rounds(opened.round());
    *facts_.mutable_round_settings() = settings().matches();
    if (TakesSubmissions(settings())) *facts_.mutable_round_limits() = settings().submissions();
  }
  if (const uint32_t per_hour = settings().matches().per_hour(); per_hour != 0) {
    facts_.set_paced_until_ms(std::max(facts_.paced_until_ms(), now.value() * 1000) +
                              absl::ToInt64Milliseconds(absl::Hours(1)) / per_hour);
  }
  matches_.push_back({.opened_event = last_event()});
  v1::RunningMatch match;
  *match.mutable_opened() = opened;
  match.set_seed(secrets.seed());
  Seat(match);
}

void Season::Seat(const v1::RunningMatch& match) {
  running_[match.opened().match()] = match;
  for (const v1::Seat& seat : match.opened().seats()) {
    if (PlayerOf(seat) != kNobody) seated_[PlayerOf(seat)] = match.opened().match();
  }
}

void Season::ScoreMatch(const v1::MatchScored& scored, Instant now) {
  for (const v1::Award& award : scored.awards()) {
    roster_.AddPoints(PlayerOf(award), award.points(), now);
  }
  CloseMatch(scored.match(), &scored, now);
}

void Season::CloseMatch(uint32_t match, const v1::MatchScored* scored, Instant now) {
  RecordResult(running_.at(match).opened(), scored);
  for (const v1::Seat& seat : running_.at(match).opened().seats()) {
    seated_.erase(PlayerOf(seat));
    ReinstateIfFree(PlayerOf(seat));
  }
  running_.erase(match);
  MatchRecord& record = matches_[match - 1];
  record.closed_event = last_event();
  record.ended_at = now;
  record.state = scored != nullptr ? v1::MATCH_STATE_SCORED : v1::MATCH_STATE_VOIDED;
  record.has_replay = scored != nullptr;
}

void Season::PruneReplays(Instant before) {
  for (MatchRecord& match : absl::MakeSpan(matches_).subspan(pruned_matches_)) {
    if (match.ended_at < before) match.has_replay = 0;
  }
  facts_.set_pruned_before(std::max(facts_.pruned_before(), before.value()));
  CountPrunedMatches();
}

void Season::CountPrunedMatches() {
  const auto is_pruned = [this](const MatchRecord& match) {
    return match.closed_event != 0 && match.has_replay == 0 &&
           match.ended_at < Instant(facts_.pruned_before());
  };
  while (pruned_matches_ < matches_.size() && is_pruned(matches_[pruned_matches_])) {
    ++pruned_matches_;
  }
}

}  // namespace darkforest::registry
