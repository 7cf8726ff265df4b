#include "services/match/host/pacer.h"

#include <algorithm>
#include <utility>

namespace darkforest::host {
namespace {

// Long ticks need no more room between slots than this.
constexpr absl::Duration kWidestStagger = absl::Milliseconds(100);
// Each slot costs the registry a commit a tick, so matches that start together share one.
constexpr size_t kMatchesWorthASlot = 10;
// So that a host which is always behind still gets on.
constexpr int kMostWindowsPerTick = 3;

}  // namespace

class Pacer::Slot {
 public:
  Slot(Pacer& pacer, std::shared_ptr<LiveMatch> first, absl::Time opens_at)
      : pacer_(pacer),
        scheduler_(pacer.environment_.scheduler),
        window_(absl::Milliseconds(first->settings().tick_ms())),
        lockstep_(first->settings().lockstep()),
        matches_({std::move(first)}),
        alarm_(scheduler_.NewAlarm([this] { windows_given_ == 0 ? Open() : OnWindowOver(); })) {
    alarm_->SetAt(opens_at);
  }

  bool Suits(const v1::MatchSettings& settings) const {
    return !lockstep_ && !settings.lockstep() && window_ == absl::Milliseconds(settings.tick_ms());
  }

  bool HasRoomBeforeItStarts() const { return windows_given_ == 0 && size() < kMatchesWorthASlot; }

  // It opens with the slot's next tick.
  void Add(std::shared_ptr<LiveMatch> match) { matches_.push_back(std::move(match)); }

  // A slot that has run empty stays so.
  size_t size() const { return matches_.size(); }

 private:
  void Open() {
    std::erase_if(matches_, [this](const std::shared_ptr<LiveMatch>& match) {
      return pacer_.halted_ || match->phase() != LiveMatch::Phase::kBetweenTicks;
    });
    if (matches_.empty()) return;
    for (const auto& match : matches_) match->OpenTick(pacer_.entropy_, [this] { Close(); });
    windows_given_ = 0;
    StartWindow();
    if (lockstep_ && AllAnswered()) Close();
  }

  void StartWindow() {
    ++windows_given_;
    closes_at_ = scheduler_.Now() + window_;
    for (const auto& match : matches_) match->set_closes_at(closes_at_);
    alarm_->SetAt(closes_at_);
  }

  // After a stall, views may have left late and chains may lie unread.
  void OnWindowOver() {
    const absl::Duration lateness = scheduler_.Now() - closes_at_;
    pacer_.environment_.monitor.TickClosed(lateness);
    const bool again = lateness >= kStall && windows_given_ < kMostWindowsPerTick && !AllAnswered();
    again ? StartWindow() : Close();
  }

  void Close() {
    alarm_->Cancel();
    pacer_.store_.CloseAndStore(matches_, [this] { Open(); });
  }

  bool AllAnswered() const {
    return std::ranges::all_of(matches_, [](const std::shared_ptr<LiveMatch>& match) {
      return match->phase() != LiveMatch::Phase::kOpen || match->AllAnswered();
    });
  }

  Pacer& pacer_;
  Scheduler& scheduler_;
  absl::Duration window_;
  bool lockstep_;
  LiveMatches matches_;
  std::unique_ptr<Alarm> alarm_;
  absl::Time closes_at_;
  // To the tick in hand; 0 before the first.
  int windows_given_ = 0;
};

Pacer::Pacer(const Environment& environment, TickStore& store, Random& entropy)
    : environment_(environment), store_(store), entropy_(entropy) {}

Pacer::~Pacer() = default;

void Pacer::Add(std::shared_ptr<LiveMatch> match) {
  std::erase_if(slots_, [](const std::unique_ptr<Slot>& slot) { return slot->size() == 0; });
  const v1::MatchSettings& settings = match->settings();
  std::vector<Slot*> suitable;
  for (const std::unique_ptr<Slot>& slot : slots_) {
    if (slot->Suits(settings)) suitable.push_back(slot.get());
  }
  if (!suitable.empty() && suitable.back()->HasRoomBeforeItStarts()) {
    return suitable.back()->Add(std::move(match));
  }
  if (suitable.size() >= kSlotsPerTick) {
    return std::ranges::min(suitable, {}, &Slot::size)->Add(std::move(match));
  }
  absl::Time opens_at = environment_.scheduler.Now();
  if (!settings.lockstep()) {
    const absl::Duration stagger =
        std::min(absl::Milliseconds(settings.tick_ms()) / kSlotsPerTick, kWidestStagger);
    opens_at = last_start_ = std::max(opens_at, last_start_ + stagger);
  }
  slots_.push_back(std::make_unique<Slot>(*this, std::move(match), opens_at));
}

}  // namespace darkforest::host
