#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/status/statusor.h"
#include "common/base/random.h"
#include "services/registry/calls/season_runner.h"

namespace darkforest::registry {

// Every season of the database, of which only those in use are loaded. A season that has ended and
// is no longer called on is unloaded, and leaves its description and a few bytes for each token. So
// a call costs the same however many seasons came before it.
//
// Work goes in passes. Within one, each season's row is read at most once.
class SeasonDirectory {
 public:
  SeasonDirectory(Store& store, Observer& observer, const DispatcherOptions& options)
      : store_(store), observer_(observer), options_(options), entropy_(options.seed) {}

  void BeginPass() { ++pass_; }

  // Finds new seasons, and brings the loaded ones up to date. Once it has met an event that this
  // release is too old for, it and Use fail for good with `too_old`.
  absl::Status Refresh();

  // The season's runner, loaded and up to date. Refuses with `unknown_season`. The pointer lasts
  // until the next call of a method that is not const.
  absl::StatusOr<SeasonRunner*> Use(uint32_t season);

  // Adds the runner of a season that is about to be created. RemoveLast undoes that.
  SeasonRunner& Add();
  void RemoveLast();

  // Unloads the season if it is at rest and has not been used for some minutes.
  void UnloadIfUnused(uint32_t season);

  // Seasons are numbered from 1 up to this.
  uint32_t count() const { return seasons_.size(); }
  const std::set<uint32_t>& loaded() const { return loaded_; }
  // Null if the season is not loaded.
  SeasonRunner* IfLoaded(uint32_t season) const;
  // Without its map. If the season is loaded, its runner's status must be OK.
  v1::Season Describe(uint32_t season) const;

  // As far as this replica has read, each gives the season that has the token or request, or 0.
  // They fail if it might be one that cannot be read just now. Of several seasons that have a
  // token, it is the newest that has not ended, or else the newest.
  absl::StatusOr<uint32_t> WithToken(const Bytes32& token_hash) const;
  absl::StatusOr<uint32_t> WithRequest(const std::string& request_id) const;

 private:
  struct Unloaded {
    v1::Season description;
    absl::btree_set<std::string> requests;
  };
  struct Entry {
    std::unique_ptr<SeasonRunner> runner;
    std::optional<Unloaded> unloaded;
    uint64_t followed_in = 0;
    absl::Time used_at = absl::InfinitePast();
  };

  // Unless `all`, it lists only the rows written lately, and reads those of other loaded seasons.
  absl::Status ReadRows(bool all);
  void AddUnloaded();
  void Follow(const SeasonRow& row);
  void ForgetFrom(uint32_t season);

  Store& store_;
  Observer& observer_;
  const DispatcherOptions& options_;
  Random entropy_;
  // Season N is at index N - 1.
  std::vector<Entry> seasons_;
  std::set<uint32_t> loaded_;
  // The first 8 bytes of each unloaded token's hash, with each season that has it.
  absl::btree_set<std::pair<uint64_t, uint32_t>> unloaded_tokens_;
  uint64_t pass_ = 1;
  uint64_t refreshed_in_ = 0;
  absl::Status refreshed_;
  absl::Status too_old_;
  // These three are on the database's clock.
  absl::Time clock_;
  absl::Time listed_at_ = absl::InfinitePast();
  absl::Time listed_all_at_ = absl::InfinitePast();
};

}  // namespace darkforest::registry
