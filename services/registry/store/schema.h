#pragma once

#include <array>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "services/registry/store/sql_connection.h"

namespace darkforest::registry {

// Every table that holds the registry's data.
inline constexpr std::array<absl::string_view, 8> kTables = {
    "seasons", "batches", "snapshots", "waiting", "hosts", "leases", "ticks", "match_parts"};

// Applies the migrations that the database lacks, all or none, and once however many replicas start
// together. Refuses with `newer_schema`.
absl::Status Migrate(SqlConnection& sql);

// OK if the database has exactly this build's schema. Changes nothing. Refuses with `newer_schema`
// or `older_schema`.
absl::Status CheckSchema(SqlConnection& sql);

}  // namespace darkforest::registry
