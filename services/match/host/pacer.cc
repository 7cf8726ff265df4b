#include "services/match/host/pacer.h"

#include <algorithm>
#include <utility>

namespace darkforest::host {
namespace {

// The longest that a match waits to start, so as to share a slot.
constexpr absl::Duration kWaitForSlot = absl::Seconds(1);
// About a millisecond of sending, which bounds how long opening one slot delays closing another.
constexpr int kViewsAtOnce = 25;
// A stalled tick gets its window again, but a host that always stalls must still make progress.
constexpr int kMostWindowsPerTick = 3;

int SeatsOf(const LiveMatch& match) { return match.replay().header.seats_size(); }

}  // namespace

class Pacer::Slot {
 public:
  Slot(Pacer& pacer, std::shared_ptr<LiveMatch> first)
      : pacer_(pacer),
        scheduler_(pacer.environment_.scheduler),
        window_(absl::Milliseconds(first->settings().tick_ms())),
        lockstep_(first->settings().lockstep()),
        matches_({std::move(first)}),
        window_over_(scheduler_.NewAlarm([this] { OnWindowOver(); })) {}

  bool CanTake(const v1::MatchSettings& settings) const {
    const absl::Duration opens_in = closes_at_ - scheduler_.Now();
    const bool opens_soon =
        windows_given_ == 0 || (opens_in >= absl::ZeroDuration() && opens_in <= kWaitForSlot);
    int seats = 0;
    for (const auto& match : matches_) seats += SeatsOf(*match);
    return !lockstep_ && !settings.lockstep() && opens_soon && seats < kSeatsPerSlot &&
           window_ == absl::Milliseconds(settings.tick_ms());
  }

  // It opens when the slot next does.
  void Add(std::shared_ptr<LiveMatch> match) { matches_.push_back(std::move(match)); }

  // An empty slot is never used again.
  bool empty() const { return matches_.empty(); }

  // Sends the views of the next match or few, counting them in `views`, and starts the window if
  // they were the last. Returns whether they were.
  bool OpenSome(int& views) {
    while (views < kViewsAtOnce && opened_ < matches_.size()) {
      LiveMatch& match = *matches_[opened_++];
      if (!MayOpen(match)) continue;
      match.OpenTick(pacer_.entropy_, [this] { Close(); });
      match.set_closes_at(scheduler_.Now() + window_);
      // The views of submitted bots cost next to nothing, since they share one message.
      views += SeatsOf(match) - match.submitted().count();
    }
    if (opened_ < matches_.size()) return false;
    StartWindow();
    if (lockstep_ && AllOpen(&LiveMatch::AllAnswered)) Close();
    return true;
  }

 private:
  bool MayOpen(const LiveMatch& match) const {
    return !pacer_.halted_ && match.phase() == LiveMatch::Phase::kBetweenTicks;
  }

  void StartWindow() {
    ++windows_given_;
    closes_at_ = scheduler_.Now() + window_;
    for (const auto& match : matches_) match->set_closes_at(closes_at_);
    window_over_->SetAt(closes_at_);
  }

  // After a stall, views may have left late and chains may lie unread.
  void OnWindowOver() {
    const absl::Duration lateness = scheduler_.Now() - closes_at_;
    pacer_.environment_.monitor.TickClosed(lateness);
    const bool again = lateness >= kStall && windows_given_ < kMostWindowsPerTick &&
                       !AllOpen(&LiveMatch::NeedsNoMoreWindow);
    again ? StartWindow() : Close();
  }

  void Close() {
    window_over_->Cancel();
    std::erase_if(matches_, [this](const std::shared_ptr<LiveMatch>& match) {
      if (match->phase() != LiveMatch::Phase::kOpen || match->submitted().AllAnswered())
        return false;
      pacer_.AwaitRunner(match);
      return true;
    });
    if (lockstep_ && !empty())
      return pacer_.writer_.CloseAndShareCall(matches_.front(), [this] { OnStored(); });
    pacer_.writer_.CloseAndStore(matches_, [this] { OnStored(); });
  }

  void OnStored() {
    std::erase_if(matches_, [this](const auto& match) { return !MayOpen(*match); });
    opened_ = 0;
    windows_given_ = 0;
    if (!empty()) pacer_.AwaitOpening(*this);
  }

  // Whether `is` holds for each match that has a tick open.
  bool AllOpen(bool (LiveMatch::*is)() const) const {
    return std::ranges::all_of(matches_, [is](const std::shared_ptr<LiveMatch>& match) {
      return match->phase() != LiveMatch::Phase::kOpen || std::invoke(is, *match);
    });
  }

  Pacer& pacer_;
  Scheduler& scheduler_;
  absl::Duration window_;
  bool lockstep_;
  LiveMatches matches_;
  std::unique_ptr<Alarm> window_over_;
  absl::Time closes_at_;
  // For the current tick: how many matches have been opened, and how many windows started.
  size_t opened_ = 0;
  int windows_given_ = 0;
};

Pacer::Pacer(const Environment& environment, TickWriter& writer, Random& entropy)
    : environment_(environment),
      writer_(writer),
      entropy_(entropy),
      open_more_(environment.scheduler.NewAlarm([this] { OpenMore(); })) {}

Pacer::~Pacer() = default;

void Pacer::Add(std::shared_ptr<LiveMatch> match) {
  std::erase_if(slots_, [](const std::unique_ptr<Slot>& slot) { return slot->empty(); });
  for (const std::unique_ptr<Slot>& slot : slots_) {
    if (slot->CanTake(match->settings())) return slot->Add(std::move(match));
  }
  AwaitOpening(*slots_.emplace_back(std::make_unique<Slot>(*this, std::move(match))));
}

void Pacer::AwaitRunner(const std::shared_ptr<LiveMatch>& match) {
  match->AwaitRunner([this, weak = std::weak_ptr(match)] {
    const std::shared_ptr<LiveMatch> answered = weak.lock();
    writer_.CloseAndShareCall(answered, [this, answered] {
      if (answered->phase() == LiveMatch::Phase::kBetweenTicks) Add(answered);
    });
  });
}

void Pacer::AwaitOpening(Slot& slot) {
  if (opening_.empty()) open_more_->SetAt(environment_.scheduler.Now());
  opening_.push_back(&slot);
}

void Pacer::OpenMore() {
  for (int views = 0; views < kViewsAtOnce && !opening_.empty();) {
    if (opening_.front()->OpenSome(views)) opening_.pop_front();
  }
  if (!opening_.empty()) open_more_->SetAt(environment_.scheduler.Now());
}

}  // namespace darkforest::host
