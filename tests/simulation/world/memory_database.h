#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/time/time.h"
#include "services/registry/log/bot_store.h"
#include "services/registry/log/store.h"
#include "tests/simulation/world/world.h"

namespace darkforest::simulation {

// All that a backup copies.
struct Tables {
  std::map<uint32_t, registry::SeasonRow> seasons;
  // By season and last event.
  std::map<std::pair<uint32_t, uint64_t>, registry::StoredBatch> batches;
  // Each season's, as its event and its summary.
  std::map<uint32_t, std::pair<uint64_t, std::string>> snapshots;
  std::map<registry::SnapshotPartId, std::string> snapshot_parts;
  // By season and player.
  std::map<std::pair<uint32_t, uint32_t>, absl::Time> waiting;
  std::map<std::string, registry::HostRow> hosts;
  std::map<registry::MatchId, registry::LeaseRow> leases;
  std::map<registry::MatchId, std::map<uint32_t, std::string>> ticks;
  std::map<std::pair<registry::MatchId, registry::MatchPart>, std::string> parts;
  std::map<std::pair<registry::VersionKey, registry::VersionPart>, std::string> version_parts;
  // By season and player.
  std::map<std::pair<uint32_t, uint32_t>, registry::CheckRow> checks;
  std::map<std::string, registry::RunnerRow> runners;
  // By match and player.
  std::map<std::pair<registry::MatchId, uint32_t>, std::string> bot_logs;
};

// A database that fails as often as the world's FaultRates say. Transactions run one at a time, but
// between any two of a connection's other statements, other connections may get a turn.
struct MemoryDatabase : Tables {
  explicit MemoryDatabase(World& world) : world(world) {}

  // `crash` ends the connection's process, once that has sent its replies.
  std::unique_ptr<registry::Store> Connect(Task crash);
  // For the simulator's own use: it never fails, and gives nobody a turn.
  std::unique_ptr<registry::Store> Inspect() { return Connect(nullptr); }

  absl::Time Now() const { return world.timeline.Now() + clock_offset; }

  World& world;
  absl::Duration clock_offset = absl::Seconds(1'800'000'000);
  // On the timeline.
  absl::Time down_until = absl::InfinitePast();
  Task give_others_a_turn;
};

}  // namespace darkforest::simulation
