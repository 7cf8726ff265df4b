#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/time/time.h"
#include "services/registry/calls/dispatcher.h"
#include "services/registry/store/database.h"

namespace darkforest::bench {

// The token of the player with that index, from 0.
std::string TokenOf(uint32_t player);

// Writes a season straight into a database that no registry has open, through the real dispatcher.
class SeasonFiller {
 public:
  // It begins a snapshot every `snapshot_events`, and its clock is `ahead` of the real one.
  explicit SeasonFiller(const std::string& location, uint64_t snapshot_events = UINT32_MAX,
                        absl::Duration ahead = {});

  void CreateSeason(uint32_t players);
  void AddEndedSeason();

  // For the players with indices from `first` up to `end`.
  void CheckIn(uint32_t first, uint32_t end, uint64_t nonce);

  void FinishSnapshot();

  // Returns how many lapses it recorded.
  uint32_t Heartbeat();

 private:
  std::unique_ptr<registry::Database> database_;
  std::unique_ptr<registry::Store> store_;
  registry::Observer silent_;
  registry::Dispatcher dispatcher_;
};

}  // namespace darkforest::bench
