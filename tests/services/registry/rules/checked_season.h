#pragma once

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/registry/rules/snapshot.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_season.h"
#include "tools/audit/auditor.h"

namespace darkforest::registry {

// The parts of a whole snapshot, and then its summary.
inline std::vector<std::string> SnapshotOf(Season season) {
  Snapshot snapshot(season, {});
  std::vector<std::string> stored;
  while (snapshot.has_parts_to_take()) stored.push_back(snapshot.TakePart(season));
  stored.push_back(snapshot.Summary());
  return stored;
}

inline absl::StatusOr<Season> LoadSnapshot(const std::vector<std::string>& stored) {
  DF_ASSIGN_OR_RETURN(const Snapshot snapshot, Snapshot::FromSummary(stored.back()));
  return snapshot.Load([&](uint32_t part) { return absl::StatusOr<std::string>(stored.at(part)); });
}

// A TestSeason that, whatever a test does to it, must end in a state that a replica reaches from
// the log, event by event or in bulk, that survives a snapshot, and that an audit accepts.
class CheckedSeason : public TestSeason {
 public:
  using TestSeason::TestSeason;

  ~CheckedSeason() override {
    Season replica;
    Season restarted;
    audit::Auditor auditor;
    for (const Entry& entry : log()) {
      const absl::Status audited = auditor.CheckEvent(entry.event.SerializeAsString());
      EXPECT_THAT(audited, IsOk());
      EXPECT_THAT(replica.Apply(entry.event, entry.secrets), IsOk());
      EXPECT_THAT(restarted.ApplyInBulk(entry.event, entry.secrets), IsOk());
      if (!audited.ok()) return;
      if (entry.event.number() % 16 == 3) replica = LoadSnapshot(SnapshotOf(replica)).value();
    }
    EXPECT_TRUE(SnapshotOf(replica) == SnapshotOf(season()));
    restarted.Recount();
    EXPECT_TRUE(SnapshotOf(restarted) == SnapshotOf(season()));
  }
};

inline constexpr char kLastStanding[] = "mode: MODE_LAST_STANDING";
inline constexpr char kArenaOnly[] = "mode: MODE_ARENA_ONLY end: 5000";
inline constexpr char kSequenced[] = "check_in { sequencer: true }";

}  // namespace darkforest::registry
