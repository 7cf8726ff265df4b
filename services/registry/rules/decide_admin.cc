// The rules of what an admin may do, and of outages.

#include <algorithm>
#include <string>
#include <vector>

#include "common/base/time_text.h"
#include "common/game/limits.h"
#include "common/game/names.h"
#include "common/game/setting_ranges.h"
#include "common/game/settings.h"
#include "google/protobuf/util/message_differencer.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/refusals.h"
#include "services/registry/rules/winner.h"

namespace darkforest::registry {
namespace {

constexpr absl::Duration kLongestGrantedOutage = absl::Hours(365 * 24);

// Leaves in `changes` only what differs from `present`.
void ClearUnchanged(google::protobuf::Message& changes, const google::protobuf::Message& present) {
  const google::protobuf::Reflection& values = *changes.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  values.ListFields(changes, &fields);
  for (const google::protobuf::FieldDescriptor* field : fields) {
    if (google::protobuf::util::MessageDifferencer().CompareWithFields(changes, present, {field},
                                                                       {field})) {
      values.ClearField(&changes, field);
    } else if (field->message_type() != nullptr) {
      ClearUnchanged(*values.MutableMessage(&changes, field), values.GetMessage(present, field));
    }
  }
}

absl::Status InThePast(absl::string_view key, Instant time) {
  return InvalidSetting(key, " is ", FormatInstant(TimeOf(time)),
                        ", which has passed; choose a later time");
}

absl::Status CheckChanges(const v1::SeasonSettings& changes, bool started, Instant now) {
  if (changes.has_mode()) return InvalidSetting("mode cannot change; create another season");
  if (changes.has_ranking()) return InvalidSetting("ranking cannot change; create another season");
  if (changes.has_treasury()) {
    return InvalidSetting(
        "treasury is what the season opened with; add to it with `darkforest season fund`");
  }
  if (started && changes.has_start())
    return InvalidSetting("start is fixed once it has passed; leave it out");
  if (started && changes.check_in().has_interval_seconds()) {
    return InvalidSetting("check_in.interval is fixed once the season has started; leave it out");
  }
  if (changes.has_start() && Instant(changes.start()) < now)
    return InThePast("start", Instant(changes.start()));
  if (changes.has_end() && Instant(changes.end()) <= now)
    return InThePast("end", Instant(changes.end()));
  return absl::OkStatus();
}

v1::Event OutageOf(v1::OutageCause cause, int64_t seconds) {
  v1::Event event;
  event.mutable_outage()->set_cause(cause);
  event.mutable_outage()->set_length_seconds(seconds);
  return event;
}

// A season without check-ins has no deadlines, so time that is granted moves its end.
absl::Status CheckEndMayMove(const Season& season) {
  if (season.rules_version() < 2) {
    return NotNow("no_check_ins", "an arena_only season has no deadlines; move its end instead");
  }
  if (season.ended()) return SeasonHasEnded();
  if (season.settings().has_end()) return absl::OkStatus();
  return NotNow("no_end", "this season has neither deadlines nor an end, so nothing can be moved");
}

absl::Status CheckDeadlinesMayMove(const Season& season, Instant now) {
  if (now < season.start()) {
    return NotNow("not_started", "no deadline runs before the start; move the start instead");
  }
  if (season.ended()) return SeasonHasEnded();
  if (season.settings().check_in().outage_credit()) return absl::OkStatus();
  return NotNow("no_outage_credit",
                "deadlines stand while check_in.outage_credit is off; turn it on first");
}

}  // namespace

absl::Status CheckIsPlayer(const Season& season, PlayerNumber player) {
  if (season.roster().Has(player)) return absl::OkStatus();
  return Unknown("unknown_player", "the season has no player ", player.value());
}

absl::Duration ShortestOutage(const v1::CheckInSettings& settings) {
  return std::min(absl::Seconds(settings.outage_after_seconds()),
                  absl::Seconds(CheckInWindowSeconds(settings)) / 2);
}

std::optional<v1::Event> DecideGap(const Season& season, v1::OutageCause cause, int64_t seconds) {
  const v1::CheckInSettings& settings = season.settings().check_in();
  const bool heeds_grace = cause == v1::OUTAGE_CAUSE_REGISTRY || season.rules_version() >= 2;
  const bool is_long =
      seconds > settings.outage_after_seconds() ||
      (heeds_grace && seconds > 0 && seconds >= CheckInWindowSeconds(settings) / 2);
  if (!season.CreditsOutages() || !is_long) return std::nullopt;
  return OutageOf(cause, seconds);
}

std::optional<v1::Event> DecideSilence(const Season& season, Instant now) {
  if (!season.CreditsSilence()) return std::nullopt;
  return DecideGap(season, v1::OUTAGE_CAUSE_SEQUENCER, now - season.SilentSince());
}

Decision DecideGrantedOutage(const Season& season, Instant now, int64_t seconds,
                             absl::string_view reason) {
  DF_RETURN_IF_ERROR(season.has_check_ins() ? CheckDeadlinesMayMove(season, now)
                                            : CheckEndMayMove(season));
  if (seconds < 1 || absl::Seconds(seconds) > kLongestGrantedOutage) {
    return Invalid("invalid_outage", "an outage lasts from 1s to ",
                   FormatSpan(kLongestGrantedOutage));
  }
  if (season.settings().has_end()) {
    v1::SeasonSettings moved;
    moved.set_end(season.settings().end() + seconds);
    DF_RETURN_IF_ERROR(CheckRanges(moved, season.rules_version()));
  }
  DF_RETURN_IF_ERROR(CheckLength("a reason", reason));
  v1::Event event = OutageOf(v1::OUTAGE_CAUSE_GRANTED, seconds);
  event.mutable_outage()->set_reason(std::string(reason));
  return event;
}

Decision DecideCreation(Instant now, uint32_t id, const v1::SeasonSettings& settings,
                        uint32_t rules_version) {
  v1::Event event;
  v1::SeasonCreated& created = *event.mutable_season_created();
  created.set_season(id);
  if (rules_version > 1) created.set_rules_version(rules_version);
  DF_ASSIGN_OR_RETURN(*created.mutable_settings(),
                      CompleteSettings(settings, DefaultSettings(rules_version), rules_version));
  // Either would end the season before anyone could register.
  if (settings.mode() == v1::MODE_LAST_STANDING && Instant(settings.start()) < now) {
    return InThePast("start", Instant(settings.start()));
  }
  if (settings.has_end() && Instant(settings.end()) <= now)
    return InThePast("end", Instant(settings.end()));
  return event;
}

Decision DecideSettings(const Season& season, Instant now, const v1::SeasonSettings& wanted) {
  if (season.ended()) return SeasonHasEnded();
  DF_ASSIGN_OR_RETURN(v1::SeasonSettings changes,
                      CompleteSettings(wanted, season.settings(), season.rules_version()));
  ClearUnchanged(changes, season.settings());
  // Points are what a season without the setting is ranked by already.
  if (changes.ranking() == v1::RANK_BY_POINTS && !season.is_rated()) changes.clear_ranking();
  DF_RETURN_IF_ERROR(CheckChanges(changes, now >= season.start(), now));
  if (changes.has_rounds() && changes.rounds() < season.facts().rounds()) {
    return InvalidSetting("rounds cannot be fewer than the ", season.facts().rounds(),
                          " that have opened");
  }
  if (season.frozen() && changes.has_freeze_seconds()) {
    return InvalidSetting("freeze is fixed once it has begun, and lasts until `season finalise`");
  }
  if (season.facts().from_season() != 0 && changes.has_registration()) {
    return InvalidSetting("a final's registration is always \"invite\"; set that, or leave it out");
  }
  v1::Event event;
  v1::SettingsChanged& changed = *event.mutable_settings_changed();
  if (changes.ByteSizeLong() > 0) *changed.mutable_changes() = std::move(changes);
  return event;
}

Decision DecideFunding(const Season& season, int64_t amount) {
  if (season.ended()) return SeasonHasEnded();
  if (amount < 1 || amount > limits::kTreasury - season.facts().treasury()) {
    return Invalid("invalid_amount", "the amount must be at least 1, and leave at most ",
                   limits::kTreasury, " in the treasury");
  }
  v1::Event event;
  event.mutable_treasury_funded()->set_amount(amount);
  return event;
}

Decision DecideAdminEnd(const Season& season) {
  if (season.ended()) return SeasonHasEnded();
  if (season.settings().mode() == v1::MODE_LAST_STANDING) {
    return NotNow("cannot_end",
                  "a last_standing season ends only when one player is left; to stop its matches, "
                  "use `darkforest season pause`");
  }
  return EndOf(season, /*by_admin=*/true);
}

v1::Event EndOf(const Season& season, bool by_admin) {
  v1::Event event;
  v1::SeasonEnded& ended = *event.mutable_season_ended();
  ended.set_by_admin(by_admin);
  if (const PlayerNumber winner = WinnerOf(season); winner != kNobody) {
    ended.set_winner(winner.value());
    ended.set_name(std::string(season.roster().NameOf(winner)));
  }
  return event;
}

Decision DecideHold(const Season& season, bool paused) {
  if (season.ended()) return SeasonHasEnded();
  v1::Event event;
  event.mutable_rounds_held()->set_paused(paused);
  return event;
}

Decision DecideTokenReset(const Season& season, PlayerNumber player) {
  DF_RETURN_IF_ERROR(CheckIsPlayer(season, player));
  v1::Event event;
  season.roster().SetPlayerAndName(*event.mutable_token_reset(), player);
  return event;
}

Decision DecideTokenIssue(const Season& season, absl::string_view label, v1::Role role) {
  if (role != v1::ROLE_SPECTATOR && role != v1::ROLE_SEQUENCER) {
    return Invalid("invalid_role", "a token can be issued to a spectator or a sequencer");
  }
  DF_ASSIGN_OR_RETURN(std::string name, CleanName(label));
  if (season.FindIssuedToken(name) != nullptr) {
    return Taken("label_taken", "a token is labelled \"", name,
                 "\"; revoke it, or choose another label");
  }
  if (std::cmp_greater_equal(season.facts().tokens_size(), limits::kIssuedTokensPerSeason)) {
    return Refusal(absl::StatusCode::kResourceExhausted, "too_many_tokens", "a season has at most ",
                   limits::kIssuedTokensPerSeason,
                   " spectator and sequencer tokens; revoke one first");
  }
  v1::Event event;
  event.mutable_token_issued()->set_label(std::move(name));
  event.mutable_token_issued()->set_role(role);
  return event;
}

Decision DecideTokenRevocation(const Season& season, absl::string_view label) {
  DF_ASSIGN_OR_RETURN(std::string name, CleanName(label));
  if (season.FindIssuedToken(name) == nullptr) {
    return Unknown("unknown_label", "no token is labelled \"", name,
                   "\"; `darkforest token list` shows the labels");
  }
  v1::Event event;
  event.mutable_token_revoked()->set_label(std::move(name));
  return event;
}

}  // namespace darkforest::registry
