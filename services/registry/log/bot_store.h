#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

struct VersionKey {
  uint32_t season = 0;
  uint32_t player = 0;
  uint32_t version = 0;

  friend auto operator<=>(const VersionKey&, const VersionKey&) = default;
};

// What is kept of a version: its packed files, its packed build and its latest Check. These numbers
// are stored.
enum class VersionPart { kFiles = 0, kBuild = 1, kCheck = 2 };

// A version that waits for its check. It is written only under its season's lock.
struct CheckRow {
  VersionKey id;
  absl::Time queued_at;
  // How many runners have claimed it, and the latest of them.
  uint32_t claims = 0;
  std::string runner_id;
  absl::Time claimed_at;

  friend bool operator==(const CheckRow&, const CheckRow&) = default;
};

// A runner that has asked for work.
struct RunnerRow {
  std::string id;
  absl::Time seen_at;
  // Its AwaitWorkRequest, with its languages and its checks.
  std::string request;
};

// The part of a Store that holds submitted bots. It shares that store's connection, transactions
// and manners.
class BotStore {
 public:
  virtual ~BotStore() = default;

  // Adds or replaces the part.
  virtual void PutVersionPart(VersionKey id, VersionPart part, absl::string_view bytes) = 0;
  // As Store::ReadPart.
  virtual absl::StatusOr<PartSlice> ReadVersionPart(VersionKey id, VersionPart part,
                                                    uint64_t offset, uint64_t most) = 0;
  virtual void DeleteVersionPart(VersionKey id, VersionPart part) = 0;
  // Copies every part to a version that has none.
  virtual void CopyVersion(VersionKey from, VersionKey to) = 0;

  // Adds or replaces the player's one row.
  virtual void PutCheck(const CheckRow& row) = 0;
  virtual absl::StatusOr<std::optional<CheckRow>> ReadCheck(uint32_t season, uint32_t player) = 0;
  virtual void DeleteCheck(uint32_t season, uint32_t player) = 0;
  // The `most` that were queued first, of every season, in that order.
  virtual absl::StatusOr<std::vector<CheckRow>> ListChecks(int most) = 0;

  // Adds or replaces the row.
  virtual void PutRunner(const RunnerRow& row) = 0;
  virtual void DeleteRunner(absl::string_view id) = 0;
  // Every runner, by ascending id.
  virtual absl::StatusOr<std::vector<RunnerRow>> ListRunners() = 0;

  // Adds or replaces the log.
  virtual void PutBotLog(MatchId match, uint32_t player, absl::string_view bytes) = 0;
  // The player's log from their latest match of that season, up to `at_most`, that has one. It is
  // empty if none has.
  virtual absl::StatusOr<std::string> ReadBotLog(MatchId at_most, uint32_t player) = 0;
  virtual void DeleteBotLogs(MatchId match) = 0;
};

}  // namespace darkforest::registry
