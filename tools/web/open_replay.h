#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/analysis.pb.h"
#include "darkforest/v1/web.pb.h"
#include "services/match/replay/playback.h"

namespace darkforest::web {

// A replay that the engine has found sound, and that gives its frames a page at a time. Any thread
// may call.
class OpenReplay {
 public:
  static constexpr uint32_t kMostFramesInPage = 100;

  // `file` may be hostile. Refuses what DecodeReplay and VerifyReplay do.
  static absl::StatusOr<std::shared_ptr<OpenReplay>> Open(absl::string_view file);

  explicit OpenReplay(Replay replay) : replay_(std::move(replay)) {}

  const v1::ReplayHeader& header() const { return replay_.header; }

  // Up to `count` frames, starting with that of tick `from`. Going on from the last page costs only
  // the ticks between. Refuses with `unknown_tick`.
  absl::StatusOr<v1::FramePage> Frames(uint32_t from, uint32_t count);

  // What came of a seat's chain in one tick, as `replay show` tells it, with the names in `seats`
  // if there are any. Refuses with `unknown_seat` or `no_view`.
  absl::StatusOr<v1::SeatTick> Retell(
      uint32_t seat, uint32_t tick,
      const google::protobuf::RepeatedPtrField<v1::Seat>& seats) const;

  // About how much memory it holds.
  size_t Bytes() const;

 private:
  const Replay replay_;
  std::mutex mutex_;
  std::optional<Playback> playback_;
};

// The replays that were last looked at. Any thread may call.
class ReplayCache {
 public:
  // The latest replay is kept even if it alone is over the limit.
  explicit ReplayCache(size_t most_bytes) : most_bytes_(most_bytes) {}

  // The replay under `key`. If there is none, it opens the file that `fetch` gives, and keeps no
  // other caller waiting meanwhile.
  absl::StatusOr<std::shared_ptr<OpenReplay>> Get(
      const std::string& key, const std::function<absl::StatusOr<std::string>()>& fetch);

 private:
  std::shared_ptr<OpenReplay> Find(const std::string& key);
  void Keep(const std::string& key, std::shared_ptr<OpenReplay> replay);

  const size_t most_bytes_;
  std::mutex mutex_;
  // The most recently used comes first.
  std::list<std::pair<std::string, std::shared_ptr<OpenReplay>>> replays_;
};

}  // namespace darkforest::web
