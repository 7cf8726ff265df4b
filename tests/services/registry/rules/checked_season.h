#pragma once

#include <string>

#include "clients/audit/auditor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_season.h"

namespace darkforest::registry {

// A TestSeason that, whatever a test does to it, must end in a state that a replica reaches from
// the log, that survives a snapshot, and that an audit accepts.
class CheckedSeason : public TestSeason {
 public:
  using TestSeason::TestSeason;

  ~CheckedSeason() override {
    Season replica;
    audit::Auditor auditor;
    for (const Entry& entry : log()) {
      const absl::Status audited = auditor.CheckEvent(entry.event.SerializeAsString());
      EXPECT_THAT(audited, IsOk());
      EXPECT_THAT(replica.Apply(entry.event, entry.secrets), IsOk());
      if (!audited.ok()) return;
      if (entry.event.number() % 16 == 3)
        replica = Season::FromSnapshot(replica.ToSnapshot()).value();
    }
    EXPECT_TRUE(replica.ToSnapshot() == season().ToSnapshot());
  }
};

inline constexpr char kLastStanding[] = "mode: MODE_LAST_STANDING";
inline constexpr char kArenaOnly[] = "mode: MODE_ARENA_ONLY end: 5000";
inline constexpr char kSequenced[] = "check_in { sequencer: true }";

}  // namespace darkforest::registry
