#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "common/game/stream.h"
#include "services/match/host/environment.h"
#include "services/match/host/trailing_copy.h"

namespace darkforest::host {

// A stream with this many messages unsent gets no more history until it has drained.
inline constexpr size_t kMostUnsentPages = 3;
// How long after Resume the slowest reader sets the pace, so that one re-run serves them all.
inline constexpr absl::Duration kWaitForSlowReaders = absl::Seconds(2);

// Resends earlier views to the seats of one match, a page at a time and no faster than they are
// read. None is kept: one copy of the match is re-run from the stored ticks, for all who are
// reading. A reader who comes late or falls behind is served by the next re-run.
class HistoryFeed {
 public:
  // `on_progress` runs, later, whenever a reader may have caught up.
  HistoryFeed(Scheduler& scheduler, const Replay& live, TickNumber stored_until,
              std::function<void()> on_progress);

  // Makes a living seat a reader, until Remove. It takes the stream's OnDrained and OnClosed, so
  // finish the stream before destroying the feed.
  void Add(SeatNumber seat, std::shared_ptr<Stream> stream, TickNumber from_tick);
  void Remove(SeatNumber seat);

  // Readers are owed the views of the ticks before this.
  void SetStoredUntil(TickNumber tick);

  // Sends nothing until Resume, so that the readers who join meanwhile share one re-run.
  void Pause() { paused_ = true; }
  void Resume();

  bool IsReader(SeatNumber seat) const { return readers_[seat].stream != nullptr; }
  bool Owes(SeatNumber seat) const { return Owes(readers_[seat]); }
  // Whether every reader has had all their views, and none is left unsent.
  bool AllDelivered() const;

 private:
  struct Reader {
    bool connected() const { return stream != nullptr && stream->open(); }

    std::shared_ptr<Stream> stream;
    // The first tick whose view it lacks.
    TickNumber next_tick;
    bool has_had_page = false;
  };
  struct Page;

  bool Owes(const Reader& reader) const;
  void AdvanceSoon() { advance_->SetAt(scheduler_.Now()); }
  void Advance();
  void StartRerun();
  void OrderPages();
  void SendPages();

  Scheduler& scheduler_;
  const Replay& live_;
  TickNumber stored_until_;
  std::function<void()> on_progress_;
  BySeat<Reader> readers_;
  std::optional<TrailingCopy> rerun_;
  // The pages that the re-run fills next. Nothing else may touch them while it is busy.
  std::shared_ptr<std::vector<Page>> pages_;
  std::unique_ptr<Alarm> advance_;
  bool paused_ = false;
  absl::Time patient_until_ = absl::InfinitePast();
};

}  // namespace darkforest::host
