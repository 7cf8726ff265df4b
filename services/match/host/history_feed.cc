#include "services/match/host/history_feed.h"

#include <algorithm>
#include <string>
#include <utility>

#include "darkforest/v1/match_service.pb.h"
#include "services/match/engine/messages.h"

namespace darkforest::host {
namespace {

bool HasRoom(const Stream& stream) { return stream.unsent() < kMostUnsentPages; }

}  // namespace

// One seat's views, from `from_tick` to the last tick of one job of the re-run.
struct HistoryFeed::Page {
  void Take(const Match& match, bool is_last) {
    if (match.tick() < from_tick) return;
    FillView(match.ViewOf(seat), *views.mutable_history()->add_views());
    if (!is_last) return;
    serialized = std::make_shared<const std::string>(views.SerializeAsString());
    views.clear_history();
  }

  SeatNumber seat;
  TickNumber from_tick;
  v1::PlayResponse views;
  SharedBytes serialized;
};

HistoryFeed::HistoryFeed(Scheduler& scheduler, const Replay& live, TickNumber stored_until,
                         std::function<void()> on_progress)
    : scheduler_(scheduler),
      live_(live),
      stored_until_(stored_until),
      on_progress_(std::move(on_progress)),
      readers_(live.header.seats_size()),
      pages_(std::make_shared<std::vector<Page>>()),
      advance_(scheduler.NewAlarm([this] {
        Advance();
        on_progress_();
      })) {}

void HistoryFeed::Add(SeatNumber seat, std::shared_ptr<Stream> stream, TickNumber from_tick) {
  const auto carry_on = [this, seat] {
    if (IsReader(seat)) AdvanceSoon();
  };
  stream->OnDrained(carry_on);
  stream->OnClosed(carry_on);
  readers_[seat] = {std::move(stream), from_tick};
  AdvanceSoon();
}

void HistoryFeed::Remove(SeatNumber seat) {
  if (std::exchange(readers_[seat].stream, nullptr)) AdvanceSoon();
}

void HistoryFeed::SetStoredUntil(TickNumber tick) {
  stored_until_ = tick;
  if (std::ranges::any_of(readers_, [this](const Reader& reader) { return Owes(reader); })) {
    AdvanceSoon();
  }
}

void HistoryFeed::Resume() {
  paused_ = false;
  patient_until_ = scheduler_.Now() + kWaitForSlowReaders;
  AdvanceSoon();
}

bool HistoryFeed::AllDelivered() const {
  return std::ranges::none_of(readers_, [this](const Reader& reader) {
    return Owes(reader) ||
           (reader.has_had_page && reader.connected() && reader.stream->unsent() > 0);
  });
}

bool HistoryFeed::Owes(const Reader& reader) const {
  return reader.connected() && reader.next_tick < stored_until_;
}

void HistoryFeed::Advance() {
  if (paused_ || (rerun_ && rerun_->busy())) return;
  const TickNumber reached = rerun_ ? rerun_->next_tick() : TickNumber(0);
  bool ready_ahead = false;
  bool ready_behind = false;
  for (const Reader& reader : readers_) {
    if (!Owes(reader)) continue;
    const bool ahead = reader.next_tick >= reached;
    if (HasRoom(*reader.stream)) {
      (ahead ? ready_ahead : ready_behind) = true;
    } else if (ahead && scheduler_.Now() < patient_until_) {
      return advance_->SetAt(patient_until_);
    }
  }
  if (ready_ahead || ready_behind) {
    if (!rerun_ || !ready_ahead) StartRerun();
    OrderPages();
  } else if (std::ranges::none_of(readers_, &Reader::connected)) {
    rerun_.reset();
  }
}

void HistoryFeed::StartRerun() {
  rerun_.emplace(
      scheduler_, live_,
      [pages = pages_](const Recording& copy, bool latest) {
        for (Page& page : *pages) page.Take(copy.match(), latest);
      },
      [this] { SendPages(); });
}

void HistoryFeed::OrderPages() {
  const TickNumber from = rerun_->next_tick();
  const TickNumber until = std::min(stored_until_, from + TrailingCopy::kTicksPerJob);
  for (const SeatNumber seat : FirstSeats(readers_.size())) {
    const Reader& reader = readers_[seat];
    if (Owes(reader) && HasRoom(*reader.stream) && from <= reader.next_tick &&
        reader.next_tick < until) {
      pages_->push_back({.seat = seat, .from_tick = reader.next_tick});
    }
  }
  rerun_->AdvanceTowards(until - 1);
}

void HistoryFeed::SendPages() {
  for (Page& page : std::exchange(*pages_, {})) {
    // The seat may have been taken by another stream since the page was ordered.
    Reader& reader = readers_[page.seat];
    if (!reader.stream || reader.next_tick != page.from_tick) continue;
    reader.next_tick = rerun_->next_tick();
    reader.has_had_page = true;
    reader.stream->Write(std::move(page.serialized));
  }
  AdvanceSoon();
}

}  // namespace darkforest::host
