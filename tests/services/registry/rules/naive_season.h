#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/settings.pb.h"

namespace darkforest::registry {

// The rules of a season written as plainly as they read, sharing no code with the real ones: it
// walks through every second and looks at every player.
class NaiveSeason {
 public:
  struct Entry {
    int64_t deadline = 0;
    int64_t streak = 0;
    int64_t out_at = 0;
    v1::OutCause cause = v1::OUT_CAUSE_UNSPECIFIED;
  };

  explicit NaiveSeason(v1::SeasonSettings settings) : settings_(std::move(settings)) {}

  const std::vector<Entry>& players() const { return players_; }
  int64_t ended_at() const { return ended_at_; }
  uint32_t winner() const { return winner_; }

  void WalkTo(int64_t second) {
    while (now_ < second) {
      ++now_;
      Look();
    }
  }

  // Each of these returns the reason of its refusal, or nothing.

  std::string Register() {
    if (IsLastStanding() && now_ >= settings_.start()) return "registration_closed";
    players_.push_back({std::max(now_, settings_.start()) + rules().interval_seconds()});
    return "";
  }

  std::string CheckIn(uint32_t number, int64_t outcome) {
    Entry& player = players_[number - 1];
    if (now_ < settings_.start()) return "not_started";
    if (ended_at_ != 0) return "ended";
    if (player.out_at != 0) return "not_active";
    if (outcome == 0) {
      PutOut(player, v1::OUT_CAUSE_ROLL);
    } else if (player.deadline - now_ <= rules().grace_seconds()) {
      player.streak = 0;
      player.deadline += rules().interval_seconds() + outcome * rules().outcome_unit_seconds();
      if (player.deadline <= now_) player.deadline = now_ + rules().grace_seconds();
    } else {
      ++player.streak;
      player.deadline +=
          rules().interval_seconds() + outcome * rules().outcome_unit_seconds() * player.streak;
      player.deadline = std::min(player.deadline, now_ + rules().early_cap_seconds());
      if (player.deadline <= now_) PutOut(player, v1::OUT_CAUSE_DEBUFF);
    }
    Look();
    return "";
  }

  void Ban(uint32_t number) {
    Entry& player = players_[number - 1];
    if (ended_at_ == 0 && player.out_at == 0) PutOut(player, v1::OUT_CAUSE_BANNED);
    Look();
  }

  // The registry is away for `seconds`, and the game stands still.
  void Sleep(int64_t seconds) {
    now_ += seconds;
    for (Entry& player : players_) player.deadline += seconds;
  }

 private:
  const v1::CheckInSettings& rules() const { return settings_.check_in(); }
  bool IsLastStanding() const { return settings_.mode() == v1::MODE_LAST_STANDING; }

  void PutOut(Entry& player, v1::OutCause cause) const {
    player.out_at = now_;
    player.cause = cause;
  }

  void Look() {
    if (ended_at_ != 0) return;
    std::vector<uint32_t> active;
    for (uint32_t i = 0; i < players_.size(); ++i) {
      Entry& player = players_[i];
      if (player.out_at == 0 && now_ >= player.deadline) PutOut(player, v1::OUT_CAUSE_MISSED);
      if (player.out_at == 0) active.push_back(i + 1);
    }
    if (IsLastStanding() && now_ >= settings_.start() && active.size() <= 1) {
      ended_at_ = now_;
      winner_ = active.empty() ? 0 : active[0];
    }
  }

  const v1::SeasonSettings settings_;
  std::vector<Entry> players_;
  int64_t now_ = 0;
  int64_t ended_at_ = 0;
  uint32_t winner_ = 0;
};

}  // namespace darkforest::registry
