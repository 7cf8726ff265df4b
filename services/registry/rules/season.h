#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "common/base/bytes.h"
#include "common/base/status.h"
#include "common/look_alikes/look_alikes.h"
#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "darkforest/v1/season_state.pb.h"
#include "services/registry/rules/results.h"
#include "services/registry/rules/roster.h"
#include "services/registry/rules/versions.h"

namespace darkforest::registry {

// A 32-byte field of an event or of its secrets, or zeros if it is absent, as secrets are in an
// audit.
inline Bytes32 BytesOrZeros(absl::string_view bytes) {
  return FromBytes(bytes).value_or(Bytes32{});
}

inline Secret SecretOrZeros(absl::string_view bytes) { return Secret(BytesOrZeros(bytes)); }

// Where a match stands in the log. A snapshot holds these as they lie in memory.
struct MatchRecord {
  uint64_t opened_event = 0;
  // Its latest MatchScored, MatchVoided or ScoreVoided event; 0 while it runs.
  uint64_t closed_event = 0;
  Instant ended_at;
  v1::MatchState state = v1::MATCH_STATE_RUNNING;
  // A whole word, which leaves the record without padding.
  uint32_t has_replay = 0;
};

struct Invite {
  // Empty lets the player choose.
  std::string name;
  bool used = false;
};

// Refuses with `too_old` an event that only a later release understands.
absl::Status CheckIsUnderstood(const v1::Event& event);
inline bool IsTooOld(const absl::Status& status) { return ReasonOf(status) == "too_old"; }

// The state of one season, which is a function of its log: Apply is the only way that it changes.
// So the replica that decided an event, one that reads it later and an audit all agree.
//
// decisions.h and due.h say which events the rules allow, commands.h turns calls into them, and
// views.h shows the state. A Season is a plain value; its const methods may run side by side.
class Season {
 public:
  // A season with an empty log, whose first event must be SeasonCreated.
  Season() = default;

  // Takes in the next event of the log. An audit has no `secrets`, and gets the same public state.
  // Fails with `damaged_log`, and changes nothing, if the event cannot follow the ones before it.
  // Fails as CheckIsUnderstood does, too. It does not ask whether the rules would have decided so.
  absl::Status Apply(const v1::Event& event, const v1::EventSecrets& secrets);

  // Voiding a scored match counts every result again. Whoever reads a long log can have many
  // voidings share one count: after ApplyInBulk, the careers, the ratings and the winner may be out
  // of date until Recount.
  absl::Status ApplyInBulk(const v1::Event& event, const v1::EventSecrets& secrets);
  void Recount();

  const v1::SeasonFacts& facts() const { return facts_; }
  uint32_t id() const { return facts_.id(); }
  uint64_t last_event() const { return facts_.last_event(); }
  const v1::SeasonSettings& settings() const { return facts_.settings(); }
  Instant start() const { return Instant(settings().start()); }
  Instant last_time() const { return Instant(facts_.last_time()); }
  PlayerNumber winner() const { return PlayerNumber(facts_.winner()); }
  uint32_t rules_version() const { return facts_.rules_version(); }
  bool ended() const { return facts_.ended_at() != 0; }
  // From its end until it is finalised, a season's results are provisional: the admin may change
  // them, and the winner follows. Under rules 1 they are final at the end.
  bool finalised() const { return facts_.finalised_at() != 0; }
  bool has_check_ins() const { return settings().mode() != v1::MODE_ARENA_ONLY; }
  const Roster& roster() const { return roster_; }

  // Whether the public's results are frozen. If so, at_freeze() is the season as the public sees
  // it: a copy from the ResultsFrozen event. A snapshot cannot hold that, so take none meanwhile.
  bool frozen() const { return at_freeze_ != nullptr; }
  const Season& at_freeze() const { return *at_freeze_; }
  // Whether this is such a copy, in which time stands still.
  bool is_frozen_copy() const { return is_frozen_copy_; }

  // Whether the player's secret dates from before a restart, and so must not decide a roll.
  bool HasStaleSecret(PlayerNumber player) const;

  // Whether the player is unbanned, but stays out until the match that the ban took them from ends.
  bool IsReturning(PlayerNumber player) const;

  // Whether outages move deadlines.
  bool CreditsOutages() const;
  // Whether time in which the sequencer gives no value counts as an outage, and since when it has
  // given none.
  bool CreditsSilence() const;
  Instant SilentSince() const;

  // Whether an event has this request_id, which is never so for an empty one.
  bool HasRequest(const std::string& request_id) const { return requests_.contains(request_id); }
  const absl::btree_set<std::string>& requests() const { return requests_; }

  // Whether this token or invite was replaced or revoked, so that a late retry must not bring it
  // back.
  bool IsWithdrawn(const Bytes32& token_hash) const { return withdrawn_.contains(token_hash); }
  // Null if no live token has this label.
  const v1::StoredToken* FindIssuedToken(absl::string_view label) const;

  // Null if the season has no such invite.
  const Invite* FindInvite(const Bytes32& hash) const;
  // By the hash of their codes.
  const absl::btree_map<Bytes32, Invite>& invites() const { return invites_; }
  // The names that unused invites fix.
  const LookAlikeSet& reserved_names() const { return reserved_names_; }

  // The check-ins queued for the sequencer, in arrival order.
  const std::deque<v1::CheckInQueued>& check_in_queue() const { return check_in_queue_; }
  const v1::CheckInQueued* QueuedCheckInOf(PlayerNumber player) const;

  // Every match so far: number N is at index N - 1.
  const std::vector<MatchRecord>& matches() const { return matches_; }
  // By number. They all belong to one round, and play under facts().round_settings().
  const absl::btree_map<uint32_t, v1::RunningMatch>& running() const { return running_; }
  // The seed of a running match; zeros for any other.
  Secret SeedOf(uint32_t match) const;
  // The running match in which the player has a seat, or 0.
  uint32_t MatchOf(PlayerNumber player) const;
  // The player's latest match, in any state, whose number is `at_most` or less; 0 if there is none.
  uint32_t LatestMatchOf(PlayerNumber player, uint32_t at_most) const;
  // MATCH_STATE_UNSPECIFIED if there is no such match.
  v1::MatchState StateOf(uint32_t match) const;
  // The version of their submitted bot that holds the player's seat in a running match, or 0.
  uint32_t SeatedVersionOf(PlayerNumber player) const;
  // How many matches, from the first on, are all over and pruned.
  uint32_t pruned_matches() const { return pruned_matches_; }

  const Versions& versions() const { return versions_; }
  const Results& results() const { return results_; }
  bool is_rated() const { return settings().ranking() == v1::RANK_BY_RATING; }

 private:
  friend class Snapshot;

  bool CanApply(const v1::Event& event) const;
  bool IsFirstInQueue(PlayerNumber player) const;
  void Change(const v1::Event& event, const v1::EventSecrets& secrets);

  void Create(const v1::SeasonCreated& created, Instant now);
  void ChangeSettings(const v1::SettingsChanged& changed, Instant now);
  void End(const v1::SeasonEnded& ended, Instant now);
  void MoveDeadlines(const v1::Outage& outage);
  void Restore();
  void Restart(const v1::Restarted& restarted);
  void AbandonMatches(const std::string& reason);
  void FreezeResults();

  void Register(const v1::Registered& registered, const v1::EventSecrets& secrets, Instant now);
  void CheckIn(const v1::CheckedIn& check_in, const v1::EventSecrets& secrets);
  void Disqualify(const v1::Disqualified& disqualified, Instant now);
  void Ban(const v1::Banned& banned);
  void OweDisqualification(PlayerNumber player, v1::OutCause cause);
  void ReplaceSecret(const v1::SecretReplaced& replaced, const v1::EventSecrets& secrets);

  // In referee_changes.cc.
  bool CanApplyRuling(const v1::Event& event) const;
  void ApplyRuling(const v1::Event& event);
  void ReinstateIfFree(PlayerNumber player);

  void SetRandom(const v1::RandomSet& random, Instant now);
  void Enqueue(const v1::CheckInQueued& queued);
  void Dequeue();

  void AddInvites(const google::protobuf::RepeatedPtrField<v1::StoredInvite>& invites);
  void RevokeInvites(const google::protobuf::RepeatedPtrField<v1::StoredInvite>& invites);
  void ResetToken(PlayerNumber player, const v1::EventSecrets& secrets);
  void IssueToken(const v1::TokenIssued& issued, const v1::EventSecrets& secrets);
  void RevokeToken(absl::string_view label);

  void OpenMatch(const v1::MatchOpened& opened, const v1::EventSecrets& secrets, Instant now);
  void Seat(const v1::RunningMatch& match);
  void ScoreMatch(const v1::MatchScored& scored, Instant now);
  void CloseMatch(uint32_t match, const v1::MatchScored* scored, Instant now);
  void PruneReplays(Instant before);
  void CountPrunedMatches();

  void LoadResults(std::vector<SeatRecord> seats);
  // `scored` is null for a match that was voided while it ran.
  void RecordResult(const v1::MatchOpened& opened, const v1::MatchScored* scored);
  void VoidScore(uint32_t match);
  absl::Span<const SeatRecord> SeatsOf(uint32_t match) const;
  void UpdateProvisionalWinner();
  Instant LastAwardTo(PlayerNumber player) const;
  std::vector<uint32_t> VoidedMatches() const;

  v1::SeasonFacts facts_;
  Roster roster_;
  absl::btree_set<std::string> requests_;
  absl::btree_set<Bytes32> withdrawn_;
  absl::btree_map<Bytes32, Invite> invites_;
  LookAlikeSet reserved_names_;
  std::deque<v1::CheckInQueued> check_in_queue_;
  // Each player's place in the queue, counted from the first check-in that was ever queued.
  absl::flat_hash_map<PlayerNumber, uint64_t> places_in_queue_;
  uint64_t first_place_in_queue_ = 0;
  std::vector<MatchRecord> matches_;
  absl::btree_map<uint32_t, v1::RunningMatch> running_;
  absl::flat_hash_map<PlayerNumber, uint32_t> seated_;
  uint32_t pruned_matches_ = 0;
  Versions versions_;
  Results results_;
  bool owes_recount_ = false;
  // Copies of this season share it until one of them changes it.
  std::shared_ptr<Season> at_freeze_;
  bool is_frozen_copy_ = false;
};

}  // namespace darkforest::registry
