#pragma once

#include "common/base/status.h"

// How the store fails, in the same words on both databases. `detail` is the database's own account.
namespace darkforest::registry {

inline absl::Status StorageFull(absl::string_view detail) {
  return Refusal(absl::StatusCode::kResourceExhausted, "storage_full",
                 "the database's disk is full (", detail,
                 "); writes work again once the operator frees some space");
}

inline absl::Status DatabaseUnavailable(absl::string_view detail) {
  return Refusal(absl::StatusCode::kUnavailable, "database_unavailable",
                 "the database cannot be used just now: ", detail);
}

inline absl::Status DatabaseDamaged(absl::string_view detail) {
  return Refusal(absl::StatusCode::kDataLoss, "database_damaged", "the database is damaged (",
                 detail, "); the operator must restore a sound backup");
}

template <typename... Pieces>
absl::Status InvalidDatabase(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_database", sentence...);
}

}  // namespace darkforest::registry
