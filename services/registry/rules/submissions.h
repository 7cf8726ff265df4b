#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "darkforest/v1/submission_service.pb.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/season_transaction.h"

// The rules of submitting a bot, and of its check.
namespace darkforest::registry {

// All that the log knows of a version's files.
struct FilesDigest {
  Bytes32 hash{};
  uint64_t size = 0;
};

absl::Status CheckTakesSubmissions(const Season& season);

// Files that the player has submitted before keep their version's number.
Decision DecideSubmission(const Season& season, Instant now, PlayerNumber player,
                          const FilesDigest& files);

// Refuses if no version of this player's can pass now, however its check goes.
absl::Status CheckMayPass(const Season& season, PlayerNumber player);
// For the player's waiting version.
Decision DecideCheck(const Season& season, PlayerNumber player, bool passed);

// Returns the version's number. If it is the player's latest choice already, as after a retry, this
// records nothing.
absl::StatusOr<uint32_t> SubmitVersion(SeasonTransaction& txn, PlayerNumber player,
                                       const FilesDigest& files);

// The player must have that version.
v1::Version DescribeVersion(const Season& season, PlayerNumber player, uint32_t version);

}  // namespace darkforest::registry
