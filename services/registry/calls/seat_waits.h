#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/calls/call.h"
#include "services/registry/leases/lease.h"

namespace darkforest::registry {

// The caller's end of an AwaitSeat stream.
class SeatStream {
 public:
  virtual ~SeatStream() = default;

  // A seat or a refusal is the last that it is told.
  virtual void Tell(absl::StatusOr<v1::AwaitSeatResponse> news) = 0;

  // Whether the caller has left.
  virtual bool gone() const = 0;
};

// This replica's open AwaitSeat streams on one season. Who is waiting is stored, so that any
// replica can open the round; each then tells its own callers.
class SeatWaits {
 public:
  bool empty() const { return waits_.empty(); }
  // Whether StoreSeen has anyone to store.
  bool has_seen() const { return !seen_.empty(); }

  // Refuses with `no_matches`, `submitted_only`, `ended` or `not_active`.
  absl::Status Add(const ReadContext& context, uint32_t after_match,
                   std::shared_ptr<SeatStream> stream);

  // Drops the streams whose callers have left, and keeps the others on the stored list.
  void Renew(const Season& season, absl::Time now);

  // Stores who has been seen waiting since the last call, and returns whether anyone was.
  bool StoreSeen(Store& store, uint32_t season, absl::Time now);

  // Tells each caller what is new for them. The season must be committed. It is cheap when nothing
  // has changed.
  void Review(const ReadContext& context, Store& store, absl::Time clock);

  void RefuseAll(const absl::Status& status);

 private:
  struct Wait {
    std::shared_ptr<SeatStream> stream;
    PlayerNumber player;
    Bytes32 token_hash{};
    uint32_t after_match = 0;
    // The seed of the match that the caller asked to skip, if they had a seat in it. A match that
    // opens later is never skipped, since a restore can bring a number round again.
    std::optional<Secret> skipped_seed;
    absl::Time renewed_at;
    bool owed_news = true;
  };

  // A seat in a match with the very number that its player had passed as `after_match`.
  struct RecurringSeat {
    Secret seed;
    // Of the lease under which it was last given.
    uint64_t fence = 0;
  };

  // The match in which the caller has a seat that they have not asked to skip, or 0.
  static uint32_t MatchFor(const Season& season, const Wait& wait);
  // Tells the caller what is new, and returns whether the wait is over.
  bool ReviewWait(const ReadContext& context, const std::string& why_no_round, HostAddresses& hosts,
                  Wait& wait);
  void See(const Season& season, const Wait& wait);
  void GiveSeat(const Season& season, const LeaseRow& lease, const Wait& wait);

  std::vector<Wait> waits_;
  // Such a player may have died in the match, or may mean a match of that number which a restore
  // lost. We cannot tell, so they get the seat again, once for each host that claims the match.
  absl::btree_map<PlayerNumber, RecurringSeat> recurring_;
  // Who has been seen since StoreSeen, and whether they still count as waiting.
  absl::btree_map<uint32_t, bool> seen_;
  // The log as of the last review; unset if a review is needed though the log is the same.
  std::optional<LogTip> reviewed_;
};

}  // namespace darkforest::registry
