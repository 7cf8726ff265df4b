#include "services/registry/store/backup.h"

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "common/system/files.h"
#include "services/registry/store/failures.h"
#include "services/registry/store/location.h"
#include "services/registry/store/schema.h"
#include "services/registry/store/sql_store.h"

namespace darkforest::registry {
namespace {

// A connection that sees one moment of a registry's database, and changes nothing in it.
struct Source {
  std::unique_ptr<SqlConnection> sql;
  int64_t schema = 0;
};

absl::StatusOr<Source> OpenSource(const Location& location) {
  std::unique_ptr<SqlConnection> sql = location.Connect();
  if (location.is_file()) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(location.name(), error)) {
      return InvalidDatabase(error ? error.message() : "this is not a file");
    }
    DF_ASSIGN_OR_RETURN(const bool holds_a_registry, HoldsARegistry(*sql));
    if (!holds_a_registry)
      return InvalidDatabase("this file is empty; check that it is the right one");
  }
  DF_RETURN_IF_ERROR(sql->Begin(SqlConnection::Access::kSnapshot));
  DF_ASSIGN_OR_RETURN(const int64_t schema, SchemaVersionOf(*sql));
  return Source{std::move(sql), schema};
}

absl::StatusOr<v1::BackupSummary> Summarize(SqlConnection& sql) {
  v1::BackupSummary summary;
  DF_RETURN_IF_ERROR(sql.Read("SELECT last_event FROM seasons", {}, [&summary](SqlRow row) {
    summary.set_seasons(summary.seasons() + 1);
    summary.set_events(summary.events() + IntOf(row[0]));
  }));
  return summary;
}

absl::Status CopyTable(absl::string_view table, SqlConnection& from, SqlConnection& to) {
  std::string insert;
  return from.Read(absl::StrCat("SELECT * FROM ", table), {}, [&](SqlRow row) {
    if (insert.empty()) {
      insert = absl::StrCat("INSERT INTO ", table, " VALUES ($1");
      for (size_t i = 2; i <= row.size(); ++i) absl::StrAppend(&insert, ", $", i);
      insert += ')';
    }
    to.Write(insert, row);
  });
}

// Fills `target`, which has the same schema as `source` and no season.
absl::StatusOr<v1::BackupSummary> CopyDatabase(const Location& source, const Source& from,
                                               const Location& target) {
  const std::unique_ptr<SqlConnection> to = target.Connect();
  DF_RETURN_IF_ERROR(At(target.name(), to->Begin(SqlConnection::Access::kWrite)));
  DF_ASSIGN_OR_RETURN(const v1::BackupSummary present, Summarize(*to));
  if (present.seasons() > 0) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "database_not_empty", target.name(),
                   " has seasons, which a restore would destroy; restore to a new file or an empty "
                   "database, and point the registry at that");
  }
  // A database with no season may still have rows for hosts and runners.
  for (const DataTable& table : kTables) {
    if (table.since > from.schema) continue;
    to->Write(absl::StrCat("DELETE FROM ", table.name));
    DF_RETURN_IF_ERROR(At(source.name(), CopyTable(table.name, *from.sql, *to)));
  }
  to->Write("UPDATE seasons SET from_backup = 1");
  DF_ASSIGN_OR_RETURN(v1::BackupSummary summary, Summarize(*from.sql));
  DF_RETURN_IF_ERROR(At(target.name(), to->Commit()));
  return summary;
}

absl::StatusOr<Location> ParseLasting(const std::string& text) {
  if (text == kInMemory)
    return InvalidDatabase("a database in memory belongs to one process; name a file");
  return Location::Parse(text);
}

// Migrates a copy, so that the backup stays as it is.
absl::StatusOr<Restored> RestoreOlderBackup(const std::string& file, const std::string& location) {
  std::error_code beside_the_caller;
  const std::string copy = std::filesystem::temp_directory_path(beside_the_caller) /
                           absl::StrCat("darkforest-restore-", getpid());
  DF_RETURN_IF_ERROR(WriteBackup(file, copy).status());
  const absl::Cleanup remove_copy = [&copy] { unlink(copy.c_str()); };
  DF_ASSIGN_OR_RETURN(const Location migrated, Location::Parse(copy));
  DF_RETURN_IF_ERROR(At(copy, Migrate(*migrated.Connect())));
  DF_ASSIGN_OR_RETURN(Restored restored, RestoreBackup(copy, location));
  restored.summary.set_file(file);
  return restored;
}

}  // namespace

absl::StatusOr<v1::BackupSummary> WriteBackup(const std::string& location,
                                              const std::string& file) {
  DF_ASSIGN_OR_RETURN(const Location source, ParseLasting(location));
  DF_ASSIGN_OR_RETURN(const Location target, ParseLasting(file));
  if (!target.is_file())
    return InvalidDatabase("a backup is a file; write one, and then restore it to PostgreSQL");
  if (std::error_code unknown; std::filesystem::exists(file, unknown)) {
    return Refusal(absl::StatusCode::kAlreadyExists, "file_exists", file,
                   " exists, and a backup replaces nothing; choose another name");
  }
  DF_ASSIGN_OR_RETURN(const Source from, At(source.name(), OpenSource(source)));

  const std::string partial = absl::StrCat(file, ".partial-", getpid());
  DF_RETURN_IF_ERROR(CreateSecretFile(partial, ""));
  const absl::Cleanup remove_partial = [&partial] { unlink(partial.c_str()); };
  DF_ASSIGN_OR_RETURN(const Location draft, Location::Parse(partial));
  DF_RETURN_IF_ERROR(At(file, Migrate(*draft.Connect(), from.schema)));
  DF_ASSIGN_OR_RETURN(v1::BackupSummary summary, CopyDatabase(source, from, draft));
  DF_RETURN_IF_ERROR(LinkFile(partial, file));
  summary.set_file(file);
  return summary;
}

absl::StatusOr<std::map<uint32_t, LogTip>> ReadBackupTips(const std::string& file) {
  DF_ASSIGN_OR_RETURN(const Location source, ParseLasting(file));
  DF_ASSIGN_OR_RETURN(const Source from, At(source.name(), OpenSource(source)));
  std::map<uint32_t, LogTip> tips;
  const auto add = [&tips](SqlRow row) {
    tips[static_cast<uint32_t>(IntOf(row[0]))] = {static_cast<uint64_t>(IntOf(row[1])),
                                                  BytesOrZeros(BytesOf(row[2]))};
  };
  DF_RETURN_IF_ERROR(
      At(source.name(), from.sql->Read("SELECT season, last_event, head FROM seasons", {}, add)));
  return tips;
}

absl::StatusOr<std::unique_ptr<Store>> OpenLogsToRead(const std::string& location) {
  DF_ASSIGN_OR_RETURN(const Location source, ParseLasting(location));
  DF_ASSIGN_OR_RETURN(Source from, At(source.name(), OpenSource(source)));
  return NewSqlStore(std::move(from.sql), nullptr);
}

absl::StatusOr<Restored> RestoreBackup(const std::string& file, const std::string& location) {
  DF_ASSIGN_OR_RETURN(const Location source, ParseLasting(file));
  DF_ASSIGN_OR_RETURN(const Location target, ParseLasting(location));
  DF_ASSIGN_OR_RETURN(const Source from, At(source.name(), OpenSource(source)));
  if (from.schema < kSchemaVersion) return RestoreOlderBackup(file, location);

  Restored restored;
  DF_ASSIGN_OR_RETURN(restored.database, Database::Open(location));
  DF_ASSIGN_OR_RETURN(restored.summary, CopyDatabase(source, from, target));
  restored.summary.set_file(source.name());
  return restored;
}

}  // namespace darkforest::registry
