#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "common/base/bytes.h"
#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/submission_service.pb.h"
#include "services/registry/rules/player.h"

namespace darkforest::registry {

// One version of a player's submitted bot. A snapshot holds these as they lie in memory.
struct VersionRecord {
  Bytes32 hash{};
  Instant submitted_at;
  PlayerNumber player;
  uint32_t size = 0;
  v1::VersionState state = v1::VERSION_STATE_UNSPECIFIED;
  // How many times it has been submitted.
  uint32_t submissions = 0;
};

// All that one player has submitted. Versions are numbered from 1, and 0 stands for none.
struct SubmittedBot {
  bool Has(uint32_t version) const { return version >= 1 && version <= versions.size(); }
  const VersionRecord& operator[](uint32_t version) const { return versions[version - 1]; }
  uint32_t WithHash(absl::string_view hash) const;

  std::vector<VersionRecord> versions;
  uint32_t playing = 0;
  // The one that waits for its check.
  uint32_t waiting = 0;
};

bool HasSubmittedBot(const v1::MatchOpened& match);

// A season's submitted bots. A player who has submitted nothing takes no memory here.
class Versions {
 public:
  Versions() = default;
  // Takes what Records gave.
  explicit Versions(absl::Span<const VersionRecord> records);

  const SubmittedBot& Of(PlayerNumber player) const;
  const absl::btree_map<PlayerNumber, SubmittedBot>& by_player() const { return bots_; }
  std::vector<VersionRecord> Records() const;

  // Whether the event names a version that it can change. If so, Apply takes it in.
  bool CanApply(const v1::VersionSubmitted& submitted) const;
  bool CanApply(const v1::VersionChecked& checked) const;
  void Apply(const v1::VersionSubmitted& submitted, Instant now);
  void Apply(const v1::VersionChecked& checked);

 private:
  absl::btree_map<PlayerNumber, SubmittedBot> bots_;
};

}  // namespace darkforest::registry
