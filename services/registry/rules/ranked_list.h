#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "common/base/check.h"
#include "services/registry/rules/player.h"

namespace darkforest::registry {

// Players in order, which unlike a tree can also say who is in a given place and how many come
// before someone. It is a sorted array cut into short runs, so that a change moves little.
//
// It stores only numbers. `key` maps a player to what they are sorted by, which must be distinct
// and must keep its order for as long as they are in the list.
class RankedList {
 public:
  size_t size() const { return size_; }

  // The player in `place`, from 0.
  PlayerNumber operator[](size_t place) const {
    auto run = runs_.begin();
    for (; place >= run->size(); ++run) place -= run->size();
    return (*run)[place];
  }

  // Gives `visit` the players from `place` on, for as long as it returns true.
  void VisitFrom(size_t place, const auto& visit) const {
    for (const Run& run : runs_) {
      for (; place < run.size(); ++place) {
        if (!visit(run[place])) return;
      }
      place -= run.size();
    }
  }

  // How many have a key below `sought`.
  size_t CountBefore(const auto& sought, const auto& key) const {
    if (runs_.empty()) return 0;
    const Position position = Locate(sought, key);
    size_t count = position.offset;
    for (size_t run = 0; run < position.run; ++run) count += runs_[run].size();
    return count;
  }

  // Adds a player who sorts after all the others.
  void Append(PlayerNumber player) {
    if (runs_.empty() || runs_.back().size() >= kLongestRun) runs_.emplace_back();
    runs_.back().push_back(player);
    ++size_;
  }

  void Insert(PlayerNumber player, const auto& key) {
    if (runs_.empty() || key(runs_.back().back()) < key(player)) return Append(player);
    const Position position = Locate(key(player), key);
    Run& run = runs_[position.run];
    run.insert(run.begin() + position.offset, player);
    ++size_;
    if (run.size() <= kLongestRun) return;
    Run second_half(run.begin() + kLongestRun / 2, run.end());
    run.resize(kLongestRun / 2);
    runs_.insert(runs_.begin() + position.run + 1, std::move(second_half));
  }

  void Erase(PlayerNumber player, const auto& key) {
    const Position position = Locate(key(player), key);
    Run& run = runs_[position.run];
    DF_CHECK(position.offset < run.size() && run[position.offset] == player);
    run.erase(run.begin() + position.offset);
    --size_;
    if (run.empty()) runs_.erase(runs_.begin() + position.run);
  }

 private:
  using Run = std::vector<PlayerNumber>;
  static constexpr size_t kLongestRun = 1024;

  struct Position {
    size_t run;
    size_t offset;
  };

  // Where the player with the key `sought` is or belongs. The list must not be empty.
  Position Locate(const auto& sought, const auto& key) const {
    const auto is_before = [&](PlayerNumber other) { return key(other) < sought; };
    const auto run = std::partition_point(runs_.begin(), runs_.end() - 1,
                                          [&](const Run& each) { return is_before(each.back()); });
    const auto place = std::ranges::partition_point(*run, is_before);
    return {static_cast<size_t>(run - runs_.begin()), static_cast<size_t>(place - run->begin())};
  }

  std::vector<Run> runs_;
  size_t size_ = 0;
};

}  // namespace darkforest::registry
