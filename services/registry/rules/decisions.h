#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "common/base/bytes.h"
#include "common/game/rules_version.h"
#include "darkforest/v1/events.pb.h"
#include "services/registry/rules/season.h"

// The rules proper. Given a season that is settled up to `now` and what someone asks of it, each
// function gives the event to record, without its number and time, or the refusal.
//
// They read only what the log makes public, so an audit decides every event again with them.
namespace darkforest::registry {

using Decision = absl::StatusOr<v1::Event>;

// Players.

struct Entrant {
  absl::string_view name;
  Address address{};
  Bytes32 commitment{};
  std::optional<v1::CtfdAccount> ctfd;
  // Set for a final's first players, who bring their name, address and CTFd account with them.
  std::optional<v1::Qualification> qualified;
};
absl::Status CheckRegistrationIsOpen(const Season& season, Instant now);
Decision DecideRegistration(const Season& season, Instant now, const Entrant& entrant);

// A check-in as its player asks for it.
struct CheckInAttempt {
  PlayerNumber player;
  std::optional<uint64_t> nonce;
  Bytes32 entropy{};
};
absl::Status CheckHasCheckIns(const Season& season);

// The registry's part in a roll: the secret that it reveals, and its commitment to the next.
struct SecretReveal {
  Secret secret;
  Bytes32 next_commitment{};
};

// Rolls an attempt: the first in the queue if a value has released it, and otherwise one in a
// season without a sequencer.
Decision DecideCheckIn(const Season& season, Instant now, const CheckInAttempt& attempt,
                       const SecretReveal& reveal);

// The same, but for the proof, when the roll's input is given.
Decision DecideRoll(const Season& season, Instant now, const CheckInAttempt& attempt,
                    const Bytes32& random);

// Replaces a stale secret with the one behind `commitment`.
Decision DecideReplacement(const Season& season, PlayerNumber player, const Bytes32& commitment);
// The same for any secret, as after a restore.
v1::Event ReplacementOf(const Season& season, PlayerNumber player, const Bytes32& commitment);

// The sequencer.

inline constexpr int64_t kLongestQueuedSeconds = 10;

// Queues an attempt, unless it would be refused whatever value came.
Decision DecideQueuing(const Season& season, Instant now, const CheckInAttempt& attempt,
                       int64_t arrived_at_ms);

bool IsRepeatedRound(const Season& season, const v1::RandomSet& random);
Decision DecideRandom(const Season& season, Instant now, const v1::RandomSet& random);

// Outages.

// An absence is an outage from this length on: `outage_after`, or half of grace if that is less.
absl::Duration ShortestOutage(const v1::CheckInSettings& settings);
// The outage of `cause` that a gap of `seconds` makes, if it is long enough to be one.
std::optional<v1::Event> DecideGap(const Season& season, v1::OutageCause cause, int64_t seconds);
// The outage that the sequencer's silence makes, if it ends at `now`.
std::optional<v1::Event> DecideSilence(const Season& season, Instant now);
Decision DecideGrantedOutage(const Season& season, Instant now, int64_t seconds,
                             absl::string_view reason);

// The admin. referee.h has the decisions on players and results.

absl::Status CheckIsPlayer(const Season& season, PlayerNumber player);
Decision DecideCreation(Instant now, uint32_t id, const v1::SeasonSettings& settings,
                        uint32_t rules_version = kRulesVersion);
// The event has no `changes` if `wanted` is how things stand.
Decision DecideSettings(const Season& season, Instant now, const v1::SeasonSettings& wanted);
Decision DecideFunding(const Season& season, int64_t amount);
Decision DecideAdminEnd(const Season& season);
Decision DecideHold(const Season& season, bool paused);
Decision DecideTokenReset(const Season& season, PlayerNumber player);
Decision DecideTokenIssue(const Season& season, absl::string_view label, v1::Role role);
Decision DecideTokenRevocation(const Season& season, absl::string_view label);

// The end, with the winner as things stand.
v1::Event EndOf(const Season& season, bool by_admin);

// Matches.

// A match opens a round, or joins the round of the MatchOpened event just before it.
enum class Round { kNew, kSame };
// Where a season takes either kind of bot, those in `connected`, which is sorted, play in place of
// their submissions.
Decision DecideOpening(const Season& season, Instant now, Round round,
                       std::vector<PlayerNumber> players, const Bytes32& seed_hash,
                       absl::Span<const PlayerNumber> connected = {});
// The version that would hold the player's seat, or 0 if no submitted bot would.
uint32_t VersionToSeat(const Season& season, PlayerNumber player,
                       absl::Span<const PlayerNumber> connected);
// `missed_ticks` has a count for each seat, or none from a host that is too old to count them.
Decision DecideScore(const Season& season, uint32_t match, const v1::MatchResult& result,
                     const Secret& seed, const Bytes32& replay_hash,
                     absl::Span<const uint32_t> missed_ticks);
Decision DecideVoiding(const Season& season, uint32_t match, absl::string_view reason,
                       const Secret& seed);
Decision DecideScoreVoiding(const Season& season, uint32_t match, absl::string_view reason);

}  // namespace darkforest::registry
