#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "absl/time/time.h"
#include "common/base/random.h"
#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/season_state.pb.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/due.h"
#include "services/registry/rules/season.h"

namespace darkforest::registry {

// Where new events go.
class EventSink {
 public:
  virtual ~EventSink() = default;

  // Gets each event in order, already applied. `secrets` is stored beside it and never published.
  virtual void Append(const v1::Event& event, const v1::EventSecrets& secrets) = 0;
};

// Whether the time since a registry was `last_running` is long enough to be an outage.
bool IsOutage(const Season& season, absl::Time last_running, absl::Time now);

// Changes one season at one instant, by recording events. Call CreditOutage, then Settle, each
// until it returns true, and then any number of the commands in commands.h.
//
// Events are applied as they are recorded, so if they cannot be stored the season must be dropped
// and rebuilt. A command that refuses changes nothing itself, but may have settled what was due:
// store whatever reached the sink.
class SeasonTransaction {
 public:
  static constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();

  // A `now` before the season's latest event counts as the time of that event.
  SeasonTransaction(Season& season, absl::Time now, Random& entropy, EventSink& sink)
      : season_(season), now_(now), entropy_(entropy), sink_(sink) {}

  // If too long has passed since a registry was `last_running`, settles what was due until then
  // and records an Outage. Returns false if it stopped at `most_events`: then leave the note of
  // `last_running` as it is, and call again in the next transaction.
  bool CreditOutage(absl::Time last_running, size_t most_events = kNoLimit);

  // Records what is due: lapses, the end, queued check-ins that are released or too old, and what
  // follows a restore. Returns false if it stopped at `most_events` with more due.
  bool Settle(size_t most_events = kNoLimit);

  // Records that the database went back. It must come first of all, so that the log shows where
  // history was lost, and it takes the time of the event before it. Settling then replaces the
  // secrets and voids the matches.
  void RecordRestore(bool rewound);

  // Records that the log may have lost events unnoticed, which makes every secret stale. Only a
  // restore may come before it, and it too takes the time of the event before it.
  void RecordRestart(bool voids_matches);

  // How many lapses this transaction has recorded.
  uint32_t lapses() const { return lapses_; }

  // The rest is for commands.

  const Season& season() const { return season_; }
  absl::Time now() const { return now_; }
  Random& entropy() { return entropy_; }

  // Settles, and returns the season's time, at which a command is decided.
  Instant Begin();

  // The same, for when the sequencer speaks or is no longer needed: a long silence is credited as
  // an outage, and after a short one the deadlines that it held back pass.
  Instant BeginAfterSilence();

  // Numbers `event`, applies it at `time` and sends it to the sink.
  void Record(v1::Event& event, Instant time,
              const v1::EventSecrets& secrets = v1::EventSecrets::default_instance());

  // Records a decision and settles what follows from it, or returns its refusal.
  absl::Status Conclude(Decision decision, Instant time,
                        const v1::EventSecrets& secrets = v1::EventSecrets::default_instance());

  // Draws a player's next secret into `secrets`, and returns its commitment.
  Bytes32 DrawSecret(v1::EventSecrets& secrets);

 private:
  enum class Silence { kHoldsDeadlines, kIsOver };

  bool SettleUntil(Instant now, Silence silence, size_t most_events);
  void RecordDue(const Due& due);

  Season& season_;
  const absl::Time now_;
  Random& entropy_;
  EventSink& sink_;
  uint32_t lapses_ = 0;
};

}  // namespace darkforest::registry
