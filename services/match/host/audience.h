#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/game/stream.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/match/host/environment.h"
#include "services/match/host/trailing_copy.h"

namespace darkforest::host {

// The Watch streams of one match. A frame is built and serialized once for all who may see the
// board, and not at all if none is watching. A watcher who has not read the last tick skips one.
class Audience {
 public:
  Audience(Scheduler& scheduler, const Recording& live) : scheduler_(scheduler), live_(live) {}

  // Shows the board if it is public or `access` lists the caller, and otherwise only progress.
  // During a freeze it refuses those whom `access` does not list.
  void Admit(std::shared_ptr<Stream> stream, const v1::MatchAccess& access);

  // Ends the streams that were shown a hidden board for a token that `access` no longer lists,
  // and during a freeze all that it does not list.
  void Revoke(const v1::MatchAccess& access);

  // Sends `opened` again if a player has been renamed since `before`.
  void ShowNewNames(const v1::MatchAccess& before, const v1::MatchAccess& access);

  // Shows the start of `tick`, the ticks before which are stored.
  void Show(TickNumber tick);

  // Shows the end of the match, whose last tick is stored.
  void ShowResult();

  void Dismiss(const absl::Status& status);

 private:
  struct Watcher {
    std::shared_ptr<Stream> stream;
    bool spectator = false;
    bool sees_board = false;
    // The first tick that it has not been shown.
    TickNumber next_tick;
  };

  bool BoardIsPublic() const;
  bool BoardIsWatched() const;
  void BuildFrame();
  void OnFrameProgress();
  void Offer(bool sees_board, TickNumber tick, const SharedBytes& message);

  Scheduler& scheduler_;
  const Recording& live_;
  TickNumber tick_;
  std::vector<Watcher> watchers_;
  // Made when the first watcher may see the board. It leaves its latest frame in `frame_`.
  std::optional<TrailingCopy> copy_;
  std::shared_ptr<SharedBytes> frame_ = std::make_shared<SharedBytes>();
};

}  // namespace darkforest::host
