// The rules of registering, checking in and queuing for the sequencer.

#include <algorithm>
#include <string>

#include "common/base/time_text.h"
#include "common/game/limits.h"
#include "common/game/names.h"
#include "common/game/roll.h"
#include "services/registry/rules/check_in_effect.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/drand.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

// How far a sequencer's clock may run ahead of the registry's.
constexpr int64_t kSequencerSkewSeconds = 5;

absl::Status CheckAttempt(const Season& season, Instant now, const CheckInAttempt& attempt) {
  DF_RETURN_IF_ERROR(CheckHasCheckIns(season));
  if (const Instant start = season.start(); now < start) {
    return NotNow("not_started", "check-ins open at ", FormatInstant(TimeOf(start)),
                  "; wait until then");
  }
  if (season.ended()) return SeasonHasEnded();
  if (!season.roster().IsActive(attempt.player)) {
    return NotNow("not_active", "you are out of this season; `darkforest status` says why");
  }
  if (season.HasStaleSecret(attempt.player)) return SecretWasReplaced();
  if (const uint64_t nonce = season.roster()[attempt.player].nonce; attempt.nonce != nonce) {
    return NotNow("wrong_nonce", "your next check-in must name nonce ", nonce);
  }
  return absl::OkStatus();
}

absl::Status AlreadyQueued() {
  return NotNow("check_in_waiting",
                "another check-in of yours is waiting for the sequencer; wait for its answer");
}

absl::Status NoSequencer() {
  return NotNow("no_sequencer", "this season takes no values; set check_in.sequencer first");
}

absl::Status CheckMayQualify(const Season& season, Instant now, const v1::Qualification& place) {
  const v1::SeasonFacts& facts = season.facts();
  const bool is_next = (season.roster().size() == 0 || facts.from_season() == place.season()) &&
                       place.rank() > season.roster().size();
  if (season.rules_version() >= 2 && now == Instant(facts.created_at()) && is_next &&
      place.season() >= 1 && place.season() < season.id() &&
      season.settings().registration() == v1::REGISTRATION_INVITE) {
    return absl::OkStatus();
  }
  return NotNow("not_a_final",
                "players qualify only as a final is created, in order, from one earlier season");
}

}  // namespace

absl::Status CheckRegistrationIsOpen(const Season& season, Instant now) {
  if (season.settings().mode() == v1::MODE_LAST_STANDING && now >= season.start()) {
    return NotNow(
        "registration_closed",
        "registration closed when the season started; ask the organiser about the next one");
  }
  if (season.ended())
    return NotNow("registration_closed",
                  "the season has ended; ask the organiser about the next one");
  return absl::OkStatus();
}

Decision DecideRegistration(const Season& season, Instant now, const Entrant& entrant) {
  const Roster& roster = season.roster();
  const v1::SeasonSettings& settings = season.settings();
  DF_RETURN_IF_ERROR(CheckRegistrationIsOpen(season, now));
  if (entrant.qualified) {
    DF_RETURN_IF_ERROR(CheckMayQualify(season, now, *entrant.qualified));
  } else if (entrant.ctfd.has_value() != (settings.registration() == v1::REGISTRATION_CTFD)) {
    return NotNow("invalid_ctfd_token",
                  entrant.ctfd ? "this season does not register by CTFd; send no CTFd token"
                               : "register with your CTFd access token");
  }
  if (roster.WithAddress(entrant.address) != kNobody ||
      (entrant.ctfd && roster.HasEntered(*entrant.ctfd))) {
    return Taken("already_registered",
                 "you or your team have entered this season; if the token is lost, ask the "
                 "organiser to reset it");
  }
  if (roster.size() >= limits::kPlayersPerSeason) {
    return Refusal(absl::StatusCode::kResourceExhausted, "season_full", "a season holds at most ",
                   limits::kPlayersPerSeason, " players; ask the organiser for another season");
  }
  DF_ASSIGN_OR_RETURN(std::string name, CleanName(entrant.name));
  if (roster.WithName(name) != kNobody) {
    return Taken("name_taken", "a player is called \"", name, "\" already; choose another name");
  }

  v1::Event event;
  v1::Registered& registered = *event.mutable_registered();
  registered.set_player(roster.size() + 1);
  registered.set_name(std::move(name));
  registered.set_address(FormatAddress(entrant.address));
  if (season.has_check_ins()) {
    registered.set_deadline(std::max(now, season.start()).value() +
                            settings.check_in().interval_seconds());
  }
  if (season.facts().treasury() >= settings.reward()) registered.set_reward(settings.reward());
  registered.set_commitment(AsString(entrant.commitment));
  if (entrant.ctfd) *registered.mutable_ctfd() = *entrant.ctfd;
  if (entrant.qualified) *registered.mutable_qualified() = *entrant.qualified;
  return event;
}

absl::Status CheckHasCheckIns(const Season& season) {
  if (season.has_check_ins()) return absl::OkStatus();
  return NotNow("no_check_ins",
                "an arena_only season has no check-ins or deadlines; only matches count");
}

Decision DecideCheckIn(const Season& season, Instant now, const CheckInAttempt& attempt,
                       const SecretReveal& reveal) {
  Bytes32 value{};
  if (season.facts().released() > 0) {
    value = BytesOrZeros(season.facts().random().value());
  } else if (season.settings().check_in().sequencer()) {
    return NotNow("no_random", "in this season a check-in must wait for the sequencer's value");
  } else if (season.QueuedCheckInOf(attempt.player) != nullptr) {
    return AlreadyQueued();
  }
  DF_ASSIGN_OR_RETURN(
      v1::Event event,
      DecideRoll(season, now, attempt, MixRandom(reveal.secret, attempt.entropy, value)));
  v1::CheckedIn& check_in = *event.mutable_checked_in();
  check_in.set_secret(AsString(reveal.secret.value()));
  check_in.set_entropy(AsString(attempt.entropy));
  check_in.set_sequencer_value(AsString(value));
  check_in.set_next_commitment(AsString(reveal.next_commitment));
  return event;
}

Decision DecideRoll(const Season& season, Instant now, const CheckInAttempt& attempt,
                    const Bytes32& random) {
  DF_RETURN_IF_ERROR(CheckAttempt(season, now, attempt));
  const Player& player = season.roster()[attempt.player];
  const v1::CheckInSettings& settings = season.settings().check_in();
  const int32_t outcome = Roll(random, player.nonce, player.address, settings);
  const CheckInEffect effect =
      EffectOfCheckIn(settings, player.deadline, player.early_streak, outcome, now);

  v1::Event event;
  v1::CheckedIn& check_in = *event.mutable_checked_in();
  season.roster().SetPlayerAndName(check_in, attempt.player);
  check_in.set_nonce(player.nonce);
  check_in.set_outcome(outcome);
  check_in.set_shift_seconds(effect.shift);
  check_in.set_deadline(effect.deadline.value());
  check_in.set_early_streak(effect.early_streak);
  check_in.set_out_cause(effect.out_cause);
  check_in.set_previous_event(player.last_check_in);
  return event;
}

Decision DecideReplacement(const Season& season, PlayerNumber player, const Bytes32& commitment) {
  if (season.HasStaleSecret(player)) return ReplacementOf(season, player, commitment);
  return NotNow("secret_stands", "a secret is replaced only once after a restart");
}

v1::Event ReplacementOf(const Season& season, PlayerNumber player, const Bytes32& commitment) {
  v1::Event event;
  v1::SecretReplaced& replaced = *event.mutable_secret_replaced();
  replaced.set_player(player.value());
  replaced.set_commitment(AsString(commitment));
  if (season.HasStaleSecret(player)) replaced.set_nonce(season.roster()[player].nonce + 1);
  return event;
}

Decision DecideQueuing(const Season& season, Instant now, const CheckInAttempt& attempt,
                       int64_t arrived_at_ms) {
  if (!season.settings().check_in().sequencer()) return NoSequencer();
  // It is rolled when its value comes, and the season may have started by then.
  DF_RETURN_IF_ERROR(CheckAttempt(season, now + kLongestQueuedSeconds, attempt));
  if (season.QueuedCheckInOf(attempt.player) != nullptr) return AlreadyQueued();

  v1::Event event;
  v1::CheckInQueued& queued = *event.mutable_check_in_queued();
  season.roster().SetPlayerAndName(queued, attempt.player);
  queued.set_nonce(*attempt.nonce);
  queued.set_entropy(AsString(attempt.entropy));
  // The queue stays in order when a clock is set back.
  const int64_t last_arrival =
      season.check_in_queue().empty() ? 0 : season.check_in_queue().back().arrived_at_ms();
  queued.set_arrived_at_ms(std::max({arrived_at_ms, now.value() * 1000, last_arrival}));
  return event;
}

bool IsRepeatedRound(const Season& season, const v1::RandomSet& random) {
  if (!season.facts().has_random()) return false;
  const v1::RandomSet& latest = season.facts().random();
  // Each source numbers its own rounds.
  return random.source() == latest.source() ? random.round() <= latest.round()
                                            : random.published_at_ms() <= latest.published_at_ms();
}

Decision DecideRandom(const Season& season, Instant now, const v1::RandomSet& random) {
  DF_RETURN_IF_ERROR(CheckHasCheckIns(season));
  if (!season.settings().check_in().sequencer()) return NoSequencer();
  if (season.ended()) return SeasonHasEnded();
  if (!FromBytes(random.value())) {
    return Invalid("invalid_random", "a value has 32 bytes, not ", random.value().size());
  }
  DF_RETURN_IF_ERROR(CheckLength("source", random.source()));
  DF_RETURN_IF_ERROR(CheckDrandClaim(random, season.rules_version()));
  if (IsRepeatedRound(season, random)) {
    return Invalid("invalid_random", "round ", random.round(),
                   " does not follow the latest; send a later one");
  }
  // An old value releases no check-in, yet would keep an outage of the sequencer from counting.
  const int64_t age = now.value() - random.published_at_ms() / 1000;
  if (age < -kSequencerSkewSeconds || age > kLongestQueuedSeconds) {
    return Invalid("invalid_random", "the value was published ", std::abs(age), " s ",
                   age < 0 ? "ahead of" : "behind",
                   " the registry's clock; check both clocks and published_at_ms");
  }
  v1::Event event;
  *event.mutable_random_set() = random;
  event.DiscardUnknownFields();
  return event;
}

}  // namespace darkforest::registry
