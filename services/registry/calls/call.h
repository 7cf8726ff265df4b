#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/base/bytes.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/game/roles.h"
#include "services/registry/log/log_rows.h"
#include "services/registry/log/store.h"
#include "services/registry/log/store_transaction.h"
#include "services/registry/rules/identities.h"
#include "services/registry/rules/season_transaction.h"
#include "services/registry/rules/views.h"

namespace darkforest::registry {

class BotUpdater;
class QueuedCheckInCalls;
class LeaseUpdater;
class SeatWaits;

// Runs a read of old events or replays on a store of its own, so that it delays no batch. It may
// refuse, if too many are waiting.
using BackgroundReader = std::function<absl::Status(std::function<void(Store&)>)>;

// What the dispatcher needs to find a call's season and let it in.
struct Route {
  // As the request names it, so it may be 0.
  uint32_t season = 0;
  Caller caller;
  // A token that the call would bring into use, which no other season may have.
  std::string new_token;
  // Whether it asks for a page of a list, which costs far more than any other call.
  bool lists = false;
  // The match whose last write this is, or 0.
  uint32_t finishes = 0;
};

// The refusal for a call that would make a queue longer than limits::kQueuedCalls.
inline absl::Status Overloaded() {
  return Refusal(absl::StatusCode::kUnavailable, "overloaded", limits::kQueuedCalls,
                 " calls are already waiting for this registry; try again shortly");
}

// What a call may read: its season, with all that is due recorded, and who is calling.
struct ReadContext {
  // This context as its caller may see it. During a freeze, anyone but the admin gets the season
  // and its log as they were then. A call that only reads is never given more.
  ReadContext Shown() const;

  // The season as it is now, even behind a freeze.
  const Season& present() const { return behind_freeze != nullptr ? *behind_freeze : season; }

  // The season from which to answer about the player with this name, or without one about the
  // caller. A freeze does not hide a player's results from themselves.
  const Season& SeasonAbout(const std::string& name) const;
  absl::StatusOr<PlayerNumber> PlayerMeant(const std::string& name) const;

  // These two are as Shown, even in a batch.
  v1::Receipt Receipt() const;
  v1::Season Describe() const;

  const Season& season;
  const absl::Time now;
  const LogTip& tip;
  // Only while the season is frozen.
  const LogTip& freeze_tip;
  const SeasonRow& row;
  TokenHolder caller;
  // Set if `season` is a frozen copy: the season as it is now, for the caller's own results alone.
  const Season* behind_freeze = nullptr;
};

// The same under the season's lock, with the means to change it.
struct BatchContext : ReadContext {
  SeasonTransaction& txn;
  LeaseUpdater& matches;
  BotUpdater& bots;
  SeatWaits& seat_waits;
  QueuedCheckInCalls& queued_check_ins;
};

// A call on one season. It is decided at most once. Then, when all that the decision saw is
// committed, it is answered; or else it is refused. calls.h makes one for each RPC.
class Call {
 public:
  virtual ~Call() = default;

  virtual bool Writes(const Season& /*season*/) const { return true; }
  // Only for a call that does not write, which can be decided without the lock.
  virtual absl::Status Read(const ReadContext& /*context*/) { return absl::OkStatus(); }
  virtual absl::Status Decide(BatchContext& batch) = 0;

  virtual void Answer(const BackgroundReader& background_reader) = 0;
  virtual void Refuse(const absl::Status& status) = 0;

  Route route;
};

}  // namespace darkforest::registry
