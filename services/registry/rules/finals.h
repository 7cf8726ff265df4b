#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "common/base/bytes.h"
#include "darkforest/v1/admin_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/registry/rules/season_transaction.h"
#include "services/registry/rules/submissions.h"

// A final is a season that begins with the best players of an earlier one.
namespace darkforest::registry {

struct Finalist {
  v1::Qualification place;
  v1::Player player;
  Bytes32 token_hash{};
  // Of the version of theirs that plays, if they have one.
  std::optional<FilesDigest> files;
};

// The first `top` players of the season's own table who are not banned. Refuses with `invalid_top`,
// and with `not_finalised`, since a final's public log would give away a frozen table and could not
// follow a late ban.
absl::StatusOr<std::vector<Finalist>> FinalistsOf(const Season& season, uint32_t top,
                                                  absl::Time now);

// Creates a season that is by invite, and registers `finalists` with the tokens that they have. If
// it takes submissions, the version that played for each becomes their version 1, and plays. It
// records all of that or nothing.
absl::Status CreateFinal(SeasonTransaction& txn, uint32_t id, v1::CreateSeasonRequest request,
                         absl::Span<const Finalist> finalists);

}  // namespace darkforest::registry
