#include "tools/web/open_replay.h"

#include <algorithm>
#include <utility>

#include "common/base/status.h"
#include "tools/retelling/seat_tick.h"

namespace darkforest::web {
namespace {

// The size of a page of frames as binary Protobuf. Its JSON is about six times as long.
constexpr size_t kPageBytes = 128 << 10;
// The memory that the engine needs to play back a match on the largest map.
constexpr size_t kPlaybackBytes = 1 << 20;

}  // namespace

absl::StatusOr<std::shared_ptr<OpenReplay>> OpenReplay::Open(absl::string_view file) {
  DF_ASSIGN_OR_RETURN(Replay replay, DecodeReplay(file));
  DF_RETURN_IF_ERROR(VerifyReplay(replay));
  return std::make_shared<OpenReplay>(std::move(replay));
}

absl::StatusOr<v1::FramePage> OpenReplay::Frames(uint32_t from, uint32_t count) {
  const uint32_t ticks = header().result().ticks();
  if (from > ticks) {
    return Refusal(absl::StatusCode::kOutOfRange, "unknown_tick", "this match has frames 0 to ",
                   ticks);
  }
  const uint32_t last = std::min(ticks, from + std::clamp(count, 1U, kMostFramesInPage) - 1);
  const std::lock_guard lock(mutex_);
  if (!playback_ || playback_->match().tick().value() > from) {
    DF_ASSIGN_OR_RETURN(playback_, Playback::Start(replay_));
  }
  v1::FramePage page;
  size_t bytes = 0;
  for (uint32_t tick = from; tick <= last && bytes < kPageBytes; ++tick) {
    while (playback_->match().tick().value() < tick) DF_RETURN_IF_ERROR(playback_->Advance());
    v1::Frame& frame = *page.add_frames();
    playback_->FillFrame(frame);
    bytes += frame.ByteSizeLong();
  }
  for (const Note& note : replay_.notes.Between(TickNumber(from), playback_->match().tick())) {
    v1::FramePage::Note& shown = *page.add_notes();
    shown.set_tick(note.tick.value());
    shown.set_seat(note.seat.value());
    shown.set_text(std::string(note.text));
  }
  return page;
}

absl::StatusOr<v1::SeatTick> OpenReplay::Retell(
    uint32_t seat, uint32_t tick, const google::protobuf::RepeatedPtrField<v1::Seat>& seats) const {
  if (std::cmp_greater_equal(seat, header().seats_size())) {
    return Refusal(absl::StatusCode::kOutOfRange, "unknown_seat", "this match has seats 0 to ",
                   header().seats_size() - 1);
  }
  Replay renamed = replay_;
  if (seats.size() == header().seats_size()) *renamed.header.mutable_seats() = seats;
  return SeatTickOf(renamed, SeatNumber(seat), TickNumber(tick));
}

size_t OpenReplay::Bytes() const {
  size_t bytes = kPlaybackBytes + replay_.notes.section().size();
  for (const std::string& column : replay_.ticks.columns()) bytes += column.size();
  const std::string& chains = replay_.ticks.columns()[TickLog::kChains];
  return bytes + std::count(chains.begin(), chains.end(), '\n') * sizeof(Chain);
}

absl::StatusOr<std::shared_ptr<OpenReplay>> ReplayCache::Get(
    const std::string& key, const std::function<absl::StatusOr<std::string>()>& fetch) {
  if (std::shared_ptr<OpenReplay> known = Find(key)) return known;
  DF_ASSIGN_OR_RETURN(const std::string file, fetch());
  DF_ASSIGN_OR_RETURN(std::shared_ptr<OpenReplay> replay, OpenReplay::Open(file));
  Keep(key, replay);
  return replay;
}

std::shared_ptr<OpenReplay> ReplayCache::Find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(replays_.begin(), replays_.end(),
                                  [&key](const auto& entry) { return entry.first == key; });
  if (found == replays_.end()) return nullptr;
  replays_.splice(replays_.begin(), replays_, found);
  return found->second;
}

void ReplayCache::Keep(const std::string& key, std::shared_ptr<OpenReplay> replay) {
  const std::lock_guard lock(mutex_);
  std::erase_if(replays_, [&key](const auto& entry) { return entry.first == key; });
  replays_.emplace_front(key, std::move(replay));
  size_t bytes = 0;
  for (const auto& entry : replays_) bytes += entry.second->Bytes();
  while (bytes > most_bytes_ && replays_.size() > 1) {
    bytes -= replays_.back().second->Bytes();
    replays_.pop_back();
  }
}

}  // namespace darkforest::web
