#include "services/match/host/audience.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "common/base/status.h"
#include "common/game/frozen.h"
#include "common/game/limits.h"
#include "darkforest/v1/match_service.pb.h"
#include "services/match/engine/messages.h"
#include "services/match/host/present_seats.h"

namespace darkforest::host {
namespace {

// Allows for one message, such as `opened`, that is still unsent when the next is due.
constexpr size_t kMostUnsentToWatcher = 1;

SharedBytes Share(const v1::WatchResponse& message) {
  return std::make_shared<const std::string>(message.SerializeAsString());
}

SharedBytes FrameOf(const Recording& recording) {
  v1::WatchResponse message;
  recording.FillFrame(*message.mutable_frame());
  return Share(message);
}

v1::WatchResponse Opening(const Replay& replay, const v1::MatchAccess& access, bool sees_board) {
  v1::WatchResponse message;
  v1::WatchOpened& opened = *message.mutable_opened();
  *opened.mutable_settings() = replay.header.settings();
  *opened.mutable_seats() = PresentSeats(replay, access);
  opened.set_board_visible(sees_board);
  return message;
}

bool IsSpectator(const Stream& stream, const v1::MatchAccess& access) {
  const std::optional<Bytes32>& hash = stream.caller().token_hash;
  return hash && absl::c_linear_search(access.watcher_token_hashes(), AsString(*hash));
}

}  // namespace

void Audience::Admit(std::shared_ptr<Stream> stream, const v1::MatchAccess& access) {
  std::erase_if(watchers_, [](const Watcher& watcher) { return !watcher.stream->open(); });
  const bool spectator = IsSpectator(*stream, access);
  if (access.frozen() && !spectator) return stream->Finish(ResultsAreFrozen());
  if (!spectator &&
      std::ranges::count(watchers_, false, &Watcher::spectator) >= limits::kPublicWatchers) {
    stream->Finish(Refusal(absl::StatusCode::kResourceExhausted, "too_many_watchers",
                           "this match has its ", limits::kPublicWatchers,
                           " watchers without a spectator's token; use the web page"));
    return;
  }
  const bool sees_board = spectator || BoardIsPublic();
  stream->Write(Opening(live_.replay(), access, sees_board));
  watchers_.push_back({std::move(stream), spectator, sees_board, tick_});
  Show(tick_);
}

void Audience::Revoke(const v1::MatchAccess& access) {
  for (const Watcher& watcher : watchers_) {
    if (IsSpectator(*watcher.stream, access)) continue;
    if (access.frozen()) {
      watcher.stream->Finish(ResultsAreFrozen());
    } else if (watcher.spectator && !BoardIsPublic()) {
      watcher.stream->Finish(Refusal(absl::StatusCode::kUnauthenticated, "unknown_token",
                                     "this token was revoked; ask the organiser for a new one"));
    }
  }
}

void Audience::ShowNewNames(const v1::MatchAccess& before, const v1::MatchAccess& access) {
  if (std::ranges::equal(before.renamed_seats(), access.renamed_seats(), {}, &v1::Seat::name,
                         &v1::Seat::name)) {
    return;
  }
  for (const Watcher& watcher : watchers_) {
    watcher.stream->Write(Opening(live_.replay(), access, watcher.sees_board));
  }
}

void Audience::Show(TickNumber tick) {
  tick_ = tick;
  std::erase_if(watchers_, [](const Watcher& watcher) { return !watcher.stream->open(); });
  if (watchers_.empty()) return;
  v1::WatchResponse progress;
  progress.mutable_progress()->set_tick(tick.value());
  Offer(/*sees_board=*/false, tick, Share(progress));
  if (BoardIsWatched()) BuildFrame();
}

void Audience::ShowResult() {
  const SharedBytes frame = BoardIsWatched() ? FrameOf(live_) : nullptr;
  v1::WatchResponse message;
  *message.mutable_result() = ResultOf(live_.match());
  const SharedBytes result = Share(message);
  for (const Watcher& watcher : watchers_) {
    if (watcher.sees_board) watcher.stream->Write(frame);
    watcher.stream->Write(result);
  }
  Dismiss(absl::OkStatus());
}

void Audience::Dismiss(const absl::Status& status) {
  for (const Watcher& watcher : watchers_) watcher.stream->Finish(status);
  watchers_.clear();
}

bool Audience::BoardIsPublic() const {
  return live_.replay().header.settings().live_board() == v1::LIVE_BOARD_PUBLIC;
}

bool Audience::BoardIsWatched() const {
  return std::ranges::any_of(watchers_, &Watcher::sees_board);
}

void Audience::BuildFrame() {
  if (!copy_) {
    copy_.emplace(
        scheduler_, live_.replay(),
        [frame = frame_](const Recording& copy, bool latest) {
          *frame = latest ? FrameOf(copy) : nullptr;
        },
        [this] { OnFrameProgress(); });
  }
  if (!copy_->busy()) OnFrameProgress();
}

void Audience::OnFrameProgress() {
  if (*frame_) Offer(/*sees_board=*/true, copy_->next_tick() - 1, *frame_);
  if (BoardIsWatched()) copy_->AdvanceTowards(tick_);
}

void Audience::Offer(bool sees_board, TickNumber tick, const SharedBytes& message) {
  for (Watcher& watcher : watchers_) {
    if (watcher.sees_board != sees_board || watcher.next_tick > tick ||
        watcher.stream->unsent() > kMostUnsentToWatcher) {
      continue;
    }
    watcher.stream->Write(message);
    watcher.next_tick = tick + 1;
  }
}

}  // namespace darkforest::host
