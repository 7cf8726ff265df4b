#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/practice.pb.h"
#include "services/match/engine/match.h"
#include "services/match/practice/chain_lines.h"
#include "services/match/practice/plan/practice_match.h"
#include "services/match/practice/plan/practice_plan.h"

namespace darkforest {

// The matches of one Practice stream, played side by side in lockstep. Each depends only on the
// plan's seed, its own index, how often it was reset, and its chains.
class PracticeMatches {
 public:
  explicit PracticeMatches(PracticePlan plan);

  // Plays one tick of every match. Refuses, and plays nothing, with `invalid_step` unless `chains`
  // has a line for each own seat.
  absl::Status Step(absl::string_view chains);

  // The answer to the setup, or to the last step.
  const v1::PracticeResponse& response() const { return response_; }

 private:
  struct Game : PracticeMatch {
    using PracticeMatch::PracticeMatch;

    uint64_t resets = 0;
    // Whether any own seat can go on.
    bool running = true;
  };

  void Play(uint32_t index);
  void GatherMoves(uint32_t index);
  void AddEnding(uint32_t index, SeatNumber seat);
  void AddViews(const Game& game);

  PracticePlan plan_;
  ChainLines chains_;
  std::vector<Game> games_;
  v1::PracticeResponse response_;
  // Reused by every step, to avoid allocating.
  std::string lines_;
  std::vector<Move> moves_;
};

}  // namespace darkforest
