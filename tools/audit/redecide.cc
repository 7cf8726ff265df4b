#include "tools/audit/redecide.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "common/base/hash.h"
#include "common/base/status.h"
#include "common/game/roll.h"
#include "services/registry/rules/due.h"
#include "services/registry/rules/freeze.h"
#include "services/registry/rules/invites.h"
#include "services/registry/rules/referee.h"
#include "services/registry/rules/submissions.h"

namespace darkforest::audit {
namespace {

using registry::BytesOrZeros;
using registry::Decision;
using registry::Instant;
using registry::PlayerOf;
using registry::Season;
using registry::SecretOrZeros;

// Beyond any real clock, and low enough that no arithmetic on a time can overflow.
constexpr int64_t kLatestTime = int64_t{1} << 40;

absl::Status Impossible(absl::string_view why) { return absl::DataLossError(why); }

// What an event reveals or commits to.
registry::SecretReveal RevealOf(const v1::Event& event) {
  if (event.has_match_voided()) return {.secret = SecretOrZeros(event.match_voided().seed())};
  if (event.has_secret_replaced()) {
    return {.next_commitment = BytesOrZeros(event.secret_replaced().commitment())};
  }
  return {SecretOrZeros(event.checked_in().secret()),
          BytesOrZeros(event.checked_in().next_commitment())};
}

// What fell due before the claimed event, or is that event.
std::optional<registry::Due> DueFirst(const Season& season, const v1::Event& claimed) {
  Instant until(claimed.time());
  // Nothing falls due during an outage.
  if (claimed.has_outage() && claimed.outage().cause() != v1::OUTAGE_CAUSE_GRANTED) {
    until = until - claimed.outage().length_seconds();
  }
  // A check-in times out by the clock, even while the season's time stands still.
  if (claimed.has_check_in_dropped() && !season.check_in_queue().empty()) {
    const Instant expiry = registry::ExpiryOf(season.check_in_queue().front());
    if (registry::SeasonTime(season, expiry) == until) return NextDue(season, until, expiry);
  }
  return NextDue(season, until, until);
}

Decision RedecideRegistration(const Season& season, Instant now, const v1::Registered& claimed) {
  registry::Entrant entrant{claimed.name(), ParseAddress(claimed.address()).value_or(Address{}),
                            BytesOrZeros(claimed.commitment())};
  if (claimed.has_ctfd()) entrant.ctfd = claimed.ctfd();
  if (claimed.has_qualified()) entrant.qualified = claimed.qualified();
  return DecideRegistration(season, now, entrant);
}

Decision RedecideQueuing(const Season& season, Instant now, const v1::CheckInQueued& claimed) {
  const int64_t second = claimed.arrived_at_ms() / 1000;
  const bool arrived_then =
      second <= kLatestTime && registry::SeasonTime(season, Instant(second)) == now;
  return DecideQueuing(season, now,
                       {PlayerOf(claimed), claimed.nonce(), BytesOrZeros(claimed.entropy())},
                       arrived_then ? claimed.arrived_at_ms() : 0);
}

Decision RedecideOutage(const Season& season, Instant now, const v1::Outage& claimed) {
  const int64_t length = claimed.length_seconds();
  if (claimed.cause() == v1::OUTAGE_CAUSE_GRANTED) {
    return DecideGrantedOutage(season, now, length, claimed.reason());
  }
  std::optional<v1::Event> outage;
  if (claimed.cause() == v1::OUTAGE_CAUSE_SEQUENCER) {
    outage = DecideSilence(season, now);
  } else if (now - length >= std::max(season.last_time(), season.start())) {
    outage = DecideGap(season, v1::OUTAGE_CAUSE_REGISTRY, length);
  }
  if (!outage) return Impossible("the log shows no gap that counts as this outage");
  return *std::move(outage);
}

Decision RedecideOpening(const Season& season, Instant now, const v1::MatchOpened& claimed) {
  std::vector<registry::PlayerNumber> players;
  std::vector<registry::PlayerNumber> connected;
  for (const v1::Seat& seat : claimed.seats()) {
    if (seat.player() == 0) continue;
    players.push_back(PlayerOf(seat));
    if (seat.version() == 0) connected.push_back(PlayerOf(seat));
  }
  std::ranges::sort(connected);
  const registry::Round round =
      claimed.round() == season.facts().rounds() ? registry::Round::kSame : registry::Round::kNew;
  return DecideOpening(season, now, round, std::move(players), BytesOrZeros(claimed.seed_hash()),
                       connected);
}

Decision RedecideRuling(const Season& season, const v1::Event& claimed) {
  switch (claimed.kind_case()) {
    case v1::Event::kBanned:
      return DecideBan(season, PlayerOf(claimed.banned()), claimed.banned().reason());
    case v1::Event::kUnbanned:
      return DecideUnban(season, PlayerOf(claimed.unbanned()), claimed.unbanned().reason());
    case v1::Event::kPointsAdjusted: {
      const v1::PointsAdjusted& adjusted = claimed.points_adjusted();
      return DecideAdjustment(season, PlayerOf(adjusted), adjusted.points(), adjusted.reason());
    }
    case v1::Event::kRenamed:
      return DecideRenaming(season, PlayerOf(claimed.renamed()), claimed.renamed().name(),
                            claimed.renamed().reason());
    case v1::Event::kAnnounced:
      return DecideAnnouncement(season, claimed.announced().text());
    case v1::Event::kSeasonFinalised:
      return DecideFinalising(season, claimed.season_finalised().reason());
    default:
      return Impossible("nothing in the log before it calls for it");
  }
}

// For an event that someone asked for, when nothing is due before it.
Decision RedecideRequest(const Season& season, const v1::Event& claimed) {
  const Instant now(claimed.time());
  switch (claimed.kind_case()) {
    case v1::Event::kRegistered:
      return RedecideRegistration(season, now, claimed.registered());
    case v1::Event::kCheckedIn: {
      const v1::CheckedIn& check_in = claimed.checked_in();
      return DecideCheckIn(season, now,
                           {PlayerOf(check_in), check_in.nonce(), BytesOrZeros(check_in.entropy())},
                           RevealOf(claimed));
    }
    case v1::Event::kCheckInQueued:
      return RedecideQueuing(season, now, claimed.check_in_queued());
    case v1::Event::kSecretReplaced:
      return DecideReplacement(season, PlayerOf(claimed.secret_replaced()),
                               RevealOf(claimed).next_commitment);
    case v1::Event::kRandomSet:
      return DecideRandom(season, now, claimed.random_set());
    case v1::Event::kOutage:
      return RedecideOutage(season, now, claimed.outage());
    case v1::Event::kVersionSubmitted: {
      const v1::VersionSubmitted& submitted = claimed.version_submitted();
      return DecideSubmission(season, now, PlayerOf(submitted),
                              {BytesOrZeros(submitted.hash()), submitted.size()});
    }
    case v1::Event::kVersionChecked:
      return DecideCheck(season, PlayerOf(claimed.version_checked()),
                         claimed.version_checked().passed());
    case v1::Event::kMatchOpened:
      return RedecideOpening(season, now, claimed.match_opened());
    case v1::Event::kMatchScored: {
      const v1::MatchScored& scored = claimed.match_scored();
      return DecideScore(season, scored.match(), scored.result(), SecretOrZeros(scored.seed()),
                         BytesOrZeros(scored.replay_hash()), scored.missed_ticks());
    }
    case v1::Event::kMatchVoided:
      return DecideVoiding(season, claimed.match_voided().match(), claimed.match_voided().reason(),
                           RevealOf(claimed).secret);
    case v1::Event::kScoreVoided:
      return DecideScoreVoiding(season, claimed.score_voided().match(),
                                claimed.score_voided().reason());
    case v1::Event::kSettingsChanged:
      return DecideSettings(season, now, claimed.settings_changed().changes());
    case v1::Event::kTreasuryFunded:
      return DecideFunding(season, claimed.treasury_funded().amount());
    case v1::Event::kSeasonEnded:
      if (!claimed.season_ended().by_admin()) return Impossible("the season is not over then");
      return DecideAdminEnd(season);
    case v1::Event::kTokenReset:
      return DecideTokenReset(season, PlayerOf(claimed.token_reset()));
    case v1::Event::kTokenIssued:
      return DecideTokenIssue(season, claimed.token_issued().label(),
                              claimed.token_issued().role());
    case v1::Event::kTokenRevoked:
      return DecideTokenRevocation(season, claimed.token_revoked().label());
    case v1::Event::kRoundsHeld:
      return DecideHold(season, claimed.rounds_held().paused());
    case v1::Event::kInvitesRevoked:
      return DecideInviteRevocation(season, claimed.invites_revoked().count(),
                                    claimed.invites_revoked().reason());
    case v1::Event::kReplaysPruned:
      DF_RETURN_IF_ERROR(CheckMayPrune(season));
      [[fallthrough]];
    case v1::Event::kInvitesCreated:
      // The admin's free choice, which decides nothing.
      return claimed;
    default:
      return RedecideRuling(season, claimed);
  }
}

absl::Status CheckRevealed(const Season& season, const v1::Event& event) {
  if (event.has_checked_in()) {
    if (Commitment(RevealOf(event).secret) !=
        season.roster()[PlayerOf(event.checked_in())].commitment) {
      return Impossible("its secret is not the one that the registry had committed to");
    }
  } else if (event.has_match_scored() || event.has_match_voided()) {
    const auto seed_fits = [&season](const auto& closed) {
      return AsView(Sha256({closed.seed()})) ==
             season.running().at(closed.match()).opened().seed_hash();
    };
    if (!(event.has_match_scored() ? seed_fits(event.match_scored())
                                   : seed_fits(event.match_voided()))) {
      return Impossible("its seed does not fit the hash published when the match opened");
    }
  }
  return absl::OkStatus();
}

// Whether the event can come only once the sequencer's silence has been credited.
bool NeedsSilenceCredited(const v1::Event& event) {
  return event.has_random_set() || event.disqualified().cause() == v1::OUT_CAUSE_MISSED ||
         event.settings_changed().changes().check_in().has_sequencer();
}

Decision RedecideWithTime(const Season& season, const v1::Event& claimed) {
  v1::Event event;
  if (season.last_event() == 0) {
    if (!claimed.has_season_created()) return Impossible("a log begins with its season's creation");
    const v1::SeasonCreated& created = claimed.season_created();
    DF_ASSIGN_OR_RETURN(
        event, registry::DecideCreation(Instant(claimed.time()), created.season(),
                                        created.settings(), std::max(created.rules_version(), 1U)));
    event.set_time(claimed.time());
  } else if (claimed.has_restored() || claimed.has_restarted()) {
    event = claimed;
    event.set_time(season.last_time().value());
  } else if (const std::optional<registry::Due> due = DueFirst(season, claimed)) {
    event = DecideDue(season, *due, RevealOf(claimed));
    event.set_time(due->time.value());
  } else {
    DF_ASSIGN_OR_RETURN(event, RedecideRequest(season, claimed));
    event.set_time(claimed.time());
  }
  return event;
}

}  // namespace

Decision Redecide(const Season& season, const v1::Event& claimed) {
  if (claimed.time() < season.last_time().value() || claimed.time() > kLatestTime) {
    return Impossible("its time cannot follow that of the event before it");
  }
  if (const int64_t length = claimed.outage().length_seconds();
      length < 0 || length > kLatestTime) {
    return Impossible("no outage has that length");
  }
  DF_ASSIGN_OR_RETURN(v1::Event event, RedecideWithTime(season, claimed));
  if (event.kind_case() == claimed.kind_case()) DF_RETURN_IF_ERROR(CheckRevealed(season, event));
  if (NeedsSilenceCredited(event) && DecideSilence(season, Instant(event.time()))) {
    return Impossible("the sequencer's silence before it was not credited as an outage");
  }
  event.set_number(season.last_event() + 1);
  if (!claimed.request_id().empty()) event.set_request_id(claimed.request_id());
  return event;
}

}  // namespace darkforest::audit
