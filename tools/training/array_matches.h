#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "services/match/practice/plan/practice_plan.h"
#include "tools/training/encoding.h"
#include "tools/training/logged_match.h"
#include "tools/training/rewards.h"

namespace darkforest::training {

// Where observations go. Each array has a row for each own seat.
struct ObservationArrays {
  // Three lanes of `depth` codes.
  uint8_t* lanes;
  // Inventory::kKinds counts.
  int32_t* bags;
  int32_t* hp;
  int32_t* armor;
  int32_t* facing;
  int32_t* tick;
};

// Where a tick's outcome goes. Each array has a row for each learner, and must start as zeros.
struct OutcomeArrays {
  float* rewards;
  bool* ended;
  // Of the seats that ended.
  int32_t* scores;
  int32_t* kills;
  int32_t* causes;
  int32_t* ticks;
};

// A plan's matches, played in lockstep on arrays, for one thread at a time.
//
// The first own seats of each match are the *learners*, and the match ends when they all have. They
// take the first rows, match after match. Each further own seat, which a frozen policy plays, then
// has a row for each match.
class ArrayMatches {
 public:
  struct Options {
    uint32_t learners = 1;
    size_t depth = 0;
    Rewards rewards;
  };

  // One match's place in the run.
  struct Saved {
    uint64_t resets = 0;
    Episode current;
    Episode last_ended;
  };

  ArrayMatches(PracticePlan plan, EncodingTables tables, const Options& options);
  // Its matches point to its plan and its encoding.
  ArrayMatches(const ArrayMatches&) = delete;
  ArrayMatches& operator=(const ArrayMatches&) = delete;

  // Begins every match again, as Practice does on this seed.
  void Reset(uint64_t seed);

  // Writes every row.
  void Observe(const ObservationArrays& out);

  // Plays a tick, and writes every row. `texts`, unless it is empty, has a chain for each learner
  // in place of its action. A match that has ended waits or, with `auto_reset`, begins again.
  // Refuses an unknown action with `invalid_step`, and then plays nothing.
  absl::Status Step(absl::Span<const int64_t> actions, absl::Span<const std::string> texts,
                    const ObservationArrays& out, const OutcomeArrays& outcome);

  // The matches that ended in the last step, and how many learners did.
  const std::vector<uint32_t>& just_ended() const { return just_ended_; }
  uint32_t learners_ended() const { return learners_ended_; }
  // Why the last step's invalid chains did nothing, by row.
  const std::map<size_t, std::string>& refusals() const { return refusals_; }

  // Puts the next match in the place of this one, and writes its rows.
  void Restart(uint32_t index, const ObservationArrays& out);

  std::vector<Saved> Save() const;
  // Takes what Save gave, under the same plan with this seed.
  void Restore(uint64_t seed, std::vector<Saved> saved);

  // The last episode that ended at this place. It has no actions if none has.
  const Episode& LastEnded(uint32_t index) const;

  const PracticePlan& plan() const { return plan_; }
  const Encoding& encoding() const { return encoding_; }
  const Options& options() const { return options_; }
  const LoggedMatch& at(uint32_t index) const { return places_[index].logged; }

 private:
  struct alignas(64) Place {
    bool running = true;
    LoggedMatch logged;
    uint64_t resets = 0;
    Episode last_ended;
  };

  size_t RowOf(uint32_t index, uint32_t seat) const {
    return seat < options_.learners ? index * options_.learners + seat
                                    : seat * places_.size() + index;
  }
  void PrefetchAfter(uint32_t index) const;
  void Begin(uint32_t index);
  bool IsRunning(const Match& match) const;
  void LogChoices(uint32_t index, absl::Span<const int64_t> actions,
                  absl::Span<const std::string> texts);
  void WriteOutcome(uint32_t index, const OutcomeArrays& outcome);
  void WriteRows(uint32_t index, bool has_views, ObservationArrays out);

  PracticePlan plan_;
  Encoding encoding_;
  Options options_;
  // Whether more than the score is rewarded.
  bool is_shaped_;
  std::vector<Place> places_;
  std::vector<uint32_t> just_ended_;
  uint32_t learners_ended_ = 0;
  std::map<size_t, std::string> refusals_;
  // Reused, to avoid allocating.
  std::vector<Move> moves_;
  Episode abandoned_;
};

}  // namespace darkforest::training
