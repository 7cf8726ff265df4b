#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "darkforest/v1/web.pb.h"
#include "services/registry/rules/season.h"

namespace darkforest::web {

// What a season's table has shown over time, and what its referee has decided. It applies the
// public log with the registry's own rules, so it need not know what moves a score. The past stays
// as it was shown: voiding a match is a step in the line, at the time of that decision.
//
// It samples the scores less often as the season goes on, so a player's line has a bounded size.
class Chronicle {
 public:
  static constexpr size_t kMostTimes = 160;
  static constexpr uint32_t kLeaders = 8;
  static constexpr int kMostDecisions = 20;

  // Takes in the next event of the log. Fails as Season::Apply does.
  absl::Status Add(const v1::Event& event);

  const registry::Season& season() const { return season_; }

  // Both leave the players' names empty, since a freeze keeps a renaming out of the log.
  v1::SeasonHistory OfLeaders();
  // Has only the decisions that name the player. Refuses with `unknown_player`.
  absl::StatusOr<v1::SeasonHistory> OfPlayer(registry::PlayerNumber player);

 private:
  struct Sample {
    int64_t time = 0;
    uint32_t still_in = 0;
  };

  struct Change {
    int64_t time = 0;
    int64_t points = 0;
    Rating rating;
  };

  // Which span of `step_seconds_` a time is in. The first sample is alone in its own.
  int64_t StepOf(int64_t time) const;
  void TakeSample(int64_t time);
  void Thin();
  Change ScoreNow(registry::PlayerNumber player, int64_t time) const;
  // The times, and the decisions that name `player`, or with kNobody all of them.
  v1::SeasonHistory Outline(registry::PlayerNumber player) const;
  void AddLine(registry::PlayerNumber player, v1::SeasonHistory& history) const;

  registry::Season season_;
  int64_t step_seconds_ = 1;
  std::vector<Sample> samples_;
  // For player N, at index N - 1: their score in each sample in which it differed from the last.
  std::vector<std::vector<Change>> changes_;
  std::vector<v1::FeedLine> decisions_;
};

}  // namespace darkforest::web
