#include <cstdlib>
#include <memory>
#include <string>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/entropy.h"
#include "common/wording/wording.h"
#include "services/registry/calls/carry_over.h"
#include "services/registry/calls/dispatcher.h"
#include "services/registry/store/backup.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/operating/commands.h"

namespace darkforest::cli {
namespace {

// The variable is read only now, so that --help cannot show a password as the default.
absl::StatusOr<std::string> DatabaseFrom(const std::string& option) {
  if (!option.empty()) return option;
  if (const char* variable = std::getenv("DARKFOREST_DATABASE")) return variable;
  return Refusal(absl::StatusCode::kInvalidArgument, "missing_database",
                 "give --database or DARKFOREST_DATABASE a SQLite file or a postgresql:// URL; "
                 "`darkforest up --data DIR` uses DIR/registry.db");
}

std::string DescribeBackup(const v1::BackupSummary& summary) {
  return absl::StrCat(Counted(summary.seasons(), "season"), " and ",
                      Counted(summary.events(), "event"));
}

class BackupCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "-o,--output FILE", &file_, "A file that does not exist yet")->required();
    AddOption(app, "--database DATABASE", &database_,
              "A SQLite file or a postgresql:// URL; or set DARKFOREST_DATABASE");
    return {.summary = "Copy the registry's database to a file, while it runs",
            .details =
                "The file has everything as it was at one moment, unrevealed secrets included, so "
                "keep it from players.",
            .examples = {"darkforest backup --database contest/registry.db -o monday.backup"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const std::string database, DatabaseFrom(database_));
    DF_ASSIGN_OR_RETURN(const v1::BackupSummary summary, registry::WriteBackup(database, file_));
    context.Print(summary, absl::StrCat("Backed up ", DescribeBackup(summary), " to ",
                                        Printable(file_), "."));
    return absl::OkStatus();
  }

  std::string file_;
  std::string database_;
};

class RestoreCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &file_, "The backup")->required();
    AddOption(app, "--database DATABASE", &database_,
              "A new SQLite file or an empty PostgreSQL database's URL; or set "
              "DARKFOREST_DATABASE");
    AddOption(app, "--replaces DATABASE", &replaced_,
              "The database that the backup was taken from, or `lost` if it cannot be read");
    return {.summary = "Fill an empty database from a backup",
            .details =
                "Bans, token resets and revocations that followed the backup are copied from the "
                "database that it replaces, and the rest is lost. Players may have seen secrets "
                "and boards since, "
                "so every unrevealed secret is replaced and every running match is voided, in the "
                "public log. The backup may come from either kind of database.",
            .examples = {"darkforest restore monday.backup --database new.db --replaces old.db",
                         "darkforest restore monday.backup --database new.db --replaces lost"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const std::string database, DatabaseFrom(database_));
    DF_ASSIGN_OR_RETURN(const registry::LaterChanges later, ReadLaterChanges());
    DF_ASSIGN_OR_RETURN(const registry::Restored restored,
                        registry::RestoreBackup(file_, database));
    const std::unique_ptr<registry::Store> store = restored.database->Connect();
    const absl::StatusOr<registry::CarriedOver> carried =
        registry::CarryOver(later, *store, SystemSeed());
    absl::Status opened = carried.status();
    opened.Update(registry::RecordRestore(*store, SystemSeed()));
    if (!opened.ok() && !later.by_season.empty()) PrintNote(kMakeAgain);
    DF_RETURN_IF_ERROR(At("the backup was copied, but its seasons could not be opened", opened));
    for (const v1::Event& event : carried->left_out) {
      PrintNote(absl::StrCat(
          "Does not apply to the restored season: ", Printable(DescribeEvent(event)),
          event.has_banned() ? ". If they joined after the backup, revoke their invite." : ""));
    }
    for (const std::string& gap : later.gaps) {
      PrintNote(absl::StrCat("In the replaced database, ", gap, ". ", kMakeAgain));
    }
    context.Print(
        restored.summary,
        absl::StrCat("Restored ", DescribeBackup(restored.summary), " to ",
                     Printable(restored.database->name()),
                     ", with new secrets and no running match.\n",
                     replaced_ == kLost
                         ? kMakeAgain
                         : absl::StrCat("Carried over ", Counted(carried->made, "later change"),
                                        " to bans, tokens and invites.")));
    return absl::OkStatus();
  }

  // It comes before the copy, so that a wrong --replaces leaves the target empty.
  absl::StatusOr<registry::LaterChanges> ReadLaterChanges() const {
    if (replaced_ == kLost) return registry::LaterChanges();
    DF_ASSIGN_OR_RETURN(const auto tips, registry::ReadBackupTips(file_));
    if (replaced_.empty()) {
      return Refusal(absl::StatusCode::kInvalidArgument, "missing_replaces",
                     "a backup alone would undo later bans, token resets and revocations; give "
                     "--replaces the database that it was taken from, or `lost` if that cannot be "
                     "read");
    }
    DF_ASSIGN_OR_RETURN(const auto replaced, At("--replaces", registry::OpenLogsToRead(replaced_)));
    return At("--replaces", registry::ReadLaterChanges(*replaced, tips));
  }

  static constexpr const char* kLost = "lost";
  static constexpr const char* kMakeAgain =
      "Check which bans, token resets and revocations followed the backup, and make them again.";

  std::string file_;
  std::string database_;
  std::string replaced_;
};

}  // namespace

void AddBackupCommands(CommandList& commands) {
  commands.Add<BackupCommand>("backup");
  commands.Add<RestoreCommand>("restore");
}

}  // namespace darkforest::cli
