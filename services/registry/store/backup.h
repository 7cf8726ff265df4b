#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "darkforest/v1/backup.pb.h"
#include "services/registry/log/log_rows.h"
#include "services/registry/store/database.h"

// A backup is a SQLite file with every table as it was at one moment, whichever kind of database it
// came from, and under that database's schema. Each season in it is marked, so that whoever next
// opens it records the restore.
namespace darkforest::registry {

// Backs up the database at `location`, which registries may be using, to `file`. The file appears
// whole or not at all, readable by its owner only. Refuses with `file_exists`.
absl::StatusOr<v1::BackupSummary> WriteBackup(const std::string& location, const std::string& file);

// How far each season's log reaches in a backup.
absl::StatusOr<std::map<uint32_t, LogTip>> ReadBackupTips(const std::string& file);

// One moment of the database at `location`, which is neither locked nor migrated. Its schema may be
// an older one, so read only its batches.
absl::StatusOr<std::unique_ptr<Store>> OpenLogsToRead(const std::string& location);

struct Restored {
  v1::BackupSummary summary;
  std::unique_ptr<Database> database;
};

// Copies all of `file`, or none of it, to the database at `location`. Refuses with
// `database_not_empty` if that has a season, and with what Database::Open does.
absl::StatusOr<Restored> RestoreBackup(const std::string& file, const std::string& location);

}  // namespace darkforest::registry
