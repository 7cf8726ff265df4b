#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "common/base/bytes.h"

namespace darkforest::registry {

// What replicas share about a season besides its log. Locking it orders their batches.
struct SeasonRow {
  uint32_t id = 0;
  // The log's latest event, and the chain's head after it.
  uint64_t last_event = 0;
  Bytes32 head{};
  // When a registry last noted that it was running, in the season's time.
  absl::Time noted_at;
  // How far the season's time is ahead of the database's clock, since that was set back.
  absl::Duration clock_lead;
  // When the break before the next round began, if it has.
  std::optional<absl::Time> break_began_at;
  // Set in a backup, and so in what is restored from one. The next batch then records the restore.
  bool from_backup = false;
  // When a batch first failed to store its events, if none has been stored since. A full disk can
  // refuse those and still take this row.
  std::optional<absl::Time> failing_since;
  // The event after which a replica last began a snapshot, so that the others need not.
  uint64_t snapshot_event = 0;

  friend bool operator==(const SeasonRow&, const SeasonRow&) = default;
};

// Names one part of the snapshot that was taken after `event`.
struct SnapshotPartId {
  uint32_t season = 0;
  uint32_t part = 0;
  uint64_t event = 0;

  friend auto operator<=>(const SnapshotPartId&, const SnapshotPartId&) = default;
};

// Consecutive events of one season, in one row.
struct StoredBatch {
  uint64_t first_event = 0;
  uint64_t last_event = 0;
  std::string body;
};

// When a player was last seen waiting for a seat.
struct Sighting {
  uint32_t player = 0;
  absl::Time seen_at;
};

// A match service that has asked for matches.
struct HostRow {
  std::string id;
  absl::Time seen_at;
  bool leaving = false;
};

struct MatchId {
  uint32_t season = 0;
  uint32_t match = 0;

  friend auto operator<=>(const MatchId&, const MatchId&) = default;
};

// These numbers are stored.
enum class LeaseState {
  kRunning = 0,
  // The season's next batch voids it: it brought down its hosts, or the database lost its ticks.
  kCrashesHosts = 1,
  kLostTicks = 2,
  // Over.
  kScored = 3,
  kVoided = 4,
};

// Who holds a match, and how far it has got. It is rewritten with every tick.
struct LeaseRow {
  MatchId id;
  LeaseState state = LeaseState::kRunning;
  // Below 2^63.
  uint64_t fence = 0;
  // Both are empty while nobody holds it.
  std::string host_id;
  std::string address;
  absl::Time expires_at;
  uint32_t stored_ticks = 0;
  // Claims since a tick was last stored.
  uint32_t fruitless_claims = 0;
  uint64_t access_revision = 0;
  // Whether any seat has a submitted bot.
  bool needs_runner = false;
};

// The large and seldom written parts of a match. These numbers are stored.
enum class MatchPart { kSetup = 0, kAccess = 1, kReplay = 2 };

// Some bytes of a part, and the size of all of it.
struct PartSlice {
  std::string bytes;
  uint64_t whole_size = 0;
};

class BotStore;

// One connection to the registry's database, for one thread at a time. Times are kept to the
// microsecond.
//
// A read may be made in or out of a transaction, and sees all that was committed before it began
// and the transaction's own writes. Writes and locks need a transaction. A write returns nothing,
// so that it can be pipelined: if it fails, so does Commit. A failure is a refusal that says what
// is wrong, such as `storage_full` or `database_unavailable`, and a later call tries afresh.
class Store {
 public:
  virtual ~Store() = default;

  virtual absl::Status Begin() = 0;
  // Ends the transaction, and returns once it is synced. After a failure its fate is unknown.
  virtual absl::Status Commit() = 0;
  // Ends the transaction, if one is open, and undoes it.
  virtual void Rollback() = 0;

  // The database's clock as it is now, not as it was when the transaction began.
  virtual absl::StatusOr<absl::Time> Now() = 0;

  // The seasons whose `noted_at` is `since` or later, by ascending id.
  virtual absl::StatusOr<std::vector<SeasonRow>> ListSeasons(absl::Time since) = 0;
  // A season without a row gets a default one with that id.
  virtual absl::StatusOr<SeasonRow> ReadSeason(uint32_t season) = 0;
  // Waits for the season's lock, which lasts as long as the transaction, and then reads its row.
  // One without a row is locked too, so that creating it is ordered.
  virtual absl::StatusOr<SeasonRow> LockSeason(uint32_t season) = 0;
  // Adds or replaces the row.
  virtual void PutSeason(const SeasonRow& row) = 0;

  virtual void AppendBatch(uint32_t season, const StoredBatch& batch) = 0;
  // The first `most` batches whose `last_event` is at least `from_event`, in order.
  virtual absl::StatusOr<std::vector<StoredBatch>> ReadBatches(uint32_t season, uint64_t from_event,
                                                               int most) = 0;

  // A season has one snapshot, whose summary is put after its parts. It is empty until then.
  // A summary that a later snapshot has overtaken is dropped, since its parts may be deleted by
  // now, unless that one lies beyond the end of the log.
  virtual void PutSnapshot(uint32_t season, uint64_t event, absl::string_view summary) = 0;
  virtual absl::StatusOr<std::string> ReadSnapshot(uint32_t season) = 0;
  // Adds or replaces the part, and deletes the same part of snapshots older than the season's.
  virtual void PutSnapshotPart(SnapshotPartId id, absl::string_view bytes) = 0;
  // Empty if there is no such part.
  virtual absl::StatusOr<std::string> ReadSnapshotPart(SnapshotPartId id) = 0;

  // Sets when each of `players`, who are distinct, was last seen waiting for a seat.
  virtual void MarkWaiting(uint32_t season, absl::Span<const uint32_t> players, absl::Time at) = 0;
  // The players last seen after `since`, by ascending number.
  virtual absl::StatusOr<std::vector<uint32_t>> ListWaiting(uint32_t season, absl::Time since) = 0;
  // Of the `count` players from number `first` on, those who were ever seen, by ascending number.
  virtual absl::StatusOr<std::vector<Sighting>> ListSightings(uint32_t season, uint32_t first,
                                                              uint32_t count) = 0;

  // Adds or replaces the row, but a host that is leaving stays so.
  virtual void PutHost(const HostRow& row) = 0;
  virtual void DeleteHost(absl::string_view id) = 0;
  // Every host, by ascending id.
  virtual absl::StatusOr<std::vector<HostRow>> ListHosts() = 0;

  // The leases of every season's matches that are not over, by ascending id.
  virtual absl::StatusOr<std::vector<LeaseRow>> ListLeases() = 0;
  // Locks and reads the leases of `matches`, which ascend, in that order. Those that do not exist
  // are left out.
  virtual absl::StatusOr<std::vector<LeaseRow>> LockLeases(absl::Span<const MatchId> matches) = 0;
  // Adds or replaces the row.
  virtual void PutLease(const LeaseRow& row) = 0;
  // Deletes the leases of that season's matches up to `last`, which must all be over.
  virtual void DeleteLeasesUpTo(MatchId last) = 0;

  virtual void AppendTick(MatchId match, uint32_t tick, absl::string_view bytes) = 0;
  // The first `most` ticks from `from_tick` on, in order.
  virtual absl::StatusOr<std::vector<std::string>> ReadTicks(MatchId match, uint32_t from_tick,
                                                             int most) = 0;
  virtual void DeleteTicks(MatchId match) = 0;

  // Adds or replaces the part.
  virtual void PutPart(MatchId match, MatchPart part, absl::string_view bytes) = 0;
  // Up to `most` bytes from `offset` on, both below 2^30. Fails with kNotFound if there is no such
  // part.
  virtual absl::StatusOr<PartSlice> ReadPart(MatchId match, MatchPart part, uint64_t offset,
                                             uint64_t most) = 0;
  virtual void DeletePart(MatchId match, MatchPart part) = 0;

  virtual BotStore& bots() = 0;
};

}  // namespace darkforest::registry
