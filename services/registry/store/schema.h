#pragma once

#include <array>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/registry/store/sql_connection.h"

namespace darkforest::registry {

inline constexpr int64_t kSchemaVersion = 2;

struct DataTable {
  absl::string_view name;
  // The first schema that has it.
  int64_t since = 1;
};

// Every table that holds the registry's data.
inline constexpr std::array<DataTable, 13> kTables = {{{"seasons"},
                                                       {"batches"},
                                                       {"snapshots"},
                                                       {"waiting"},
                                                       {"hosts"},
                                                       {"leases"},
                                                       {"ticks"},
                                                       {"match_parts"},
                                                       {"snapshot_parts", 2},
                                                       {"version_parts", 2},
                                                       {"checks", 2},
                                                       {"runners", 2},
                                                       {"bot_logs", 2}}};

// Applies the migrations that the database lacks, all or none, and once however many replicas start
// together. Refuses with `newer_schema`.
absl::Status Migrate(SqlConnection& sql, int64_t up_to = kSchemaVersion);

// Changes nothing. Refuses with `newer_schema`.
absl::StatusOr<int64_t> SchemaVersionOf(SqlConnection& sql);

}  // namespace darkforest::registry
