#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "absl/status/statusor.h"
#include "services/registry/log/log_rows.h"
#include "services/registry/log/observer.h"
#include "services/registry/log/store.h"
#include "services/registry/rules/season.h"
#include "services/registry/rules/snapshot.h"

namespace darkforest::registry {

// One season's state in memory, kept equal to what its stored log says.
class SeasonLog {
 public:
  // `on_event` gets each event that a loaded season takes in, whichever replica decided it.
  SeasonLog(Store& store, Observer& observer, uint32_t id,
            std::function<void(const v1::Event&)> on_event);
  SeasonLog(const SeasonLog&) = delete;
  SeasonLog& operator=(const SeasonLog&) = delete;

  bool loaded() const { return season_.has_value(); }
  Season& season() { return *season_; }
  const Season& season() const { return *season_; }
  const LogTip& tip() const { return tip_; }
  // The tip after the ResultsFrozen event, while the season is frozen.
  const LogTip& freeze_tip() const { return freeze_tip_; }

  // Whether the log lacks events that it once had, and that is still to be recorded.
  bool rewound() const { return rewound_; }

  // Builds the season from its snapshot and the events after it, at least up to the tip in `row`.
  // It can take seconds, so hold no lock. Fails with `damaged_log` or `too_old`.
  absl::Status Load(SeasonRow row);

  // Takes in what other replicas have appended, up to the tip in `row`. If that cannot be
  // applied to what is loaded, the season is dropped, and Load finds out why.
  absl::Status CatchUp(const SeasonRow& row);

  // A batch changes season() as it writes. Then it must either Confirm that its events are
  // committed, or have the season dropped.
  LogWriter StartWriting() { return {store_, id_, tip_, on_event_}; }
  void Confirm(const LogTip& tip);
  void Drop();

  // Whether at least `least_events` have passed since `event`, and more in a large season, so that
  // snapshots cost each event the same. None is due during a freeze, so that a load passes through
  // the event that began it.
  bool IsSnapshotDue(uint64_t event, uint64_t least_events) const;
  // The event of the snapshot that the season was loaded from, or 0.
  uint64_t loaded_from() const { return loaded_from_; }

  // A snapshot is stored a part at a time, between batches, so that no call waits long for it.
  void BeginSnapshot() { snapshot_.emplace(*season_, tip_.head); }
  bool is_taking_snapshot() const { return snapshot_.has_value(); }
  void ContinueSnapshot();

 private:
  // Sets `season` and `tip` from the snapshot, if there is a sound one. Another replica may have
  // stored it since `row` was read, which is then read again.
  absl::Status LoadSnapshot(SeasonRow& row, Season& season, LogTip& tip);
  absl::StatusOr<Season> ReadParts(const Snapshot& snapshot, SeasonRow& row);
  absl::Status Replay(const SeasonRow& row, Season& season, LogTip& tip,
                      const LogWriter::OnEvent& on_event);
  absl::StatusOr<bool> PassesThrough(const LogTip& tip);
  void NoteFreeze(const v1::Event& event, const LogTip& tip);
  void ReportGrowth();

  Store& store_;
  Observer& observer_;
  const uint32_t id_;
  const LogWriter::OnEvent on_event_;
  std::optional<Season> season_;
  // Known to have been committed. It outlives a dropped season, which is how a rewind is noticed.
  LogTip tip_;
  LogTip freeze_tip_;
  bool rewound_ = false;
  uint64_t loaded_from_ = 0;
  std::optional<Snapshot> snapshot_;
};

}  // namespace darkforest::registry
