#include "services/registry/store/database.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "common/system/files.h"
#include "services/registry/store/failures.h"
#include "services/registry/store/location.h"
#include "services/registry/store/schema.h"
#include "services/registry/store/sql_store.h"

namespace darkforest::registry {
namespace {

class OpenDatabase final : public Database {
 public:
  OpenDatabase(Location location, DatabaseOptions options)
      : location_(std::move(location)), options_(std::move(options)) {}

  ~OpenDatabase() override {
    first_.reset();
    if (lock_ >= 0) close(lock_);
  }

  absl::Status Prepare() {
    if (location_.is_file()) DF_RETURN_IF_ERROR(PrepareFile());
    return Migrate(*first_);
  }

  std::unique_ptr<Store> Connect() override {
    return NewSqlStore(location_.Connect(), options_.clock);
  }

  bool shared() const override { return location_.is_postgres(); }
  const std::string& name() const override { return location_.name(); }

 private:
  absl::Status PrepareFile() {
    namespace fs = std::filesystem;
    std::error_code error;
    if (fs::is_directory(name(), error))
      return InvalidDatabase("this is a folder; name a file in it");
    if (!fs::exists(name(), error)) {
      const absl::Status made = CreateSecretFile(name(), "");
      if (!made.ok() && !absl::IsAlreadyExists(made)) return InvalidDatabase(SentenceOf(made));
    }
    DF_RETURN_IF_ERROR(HoldsARegistry(*first_).status());
    // Another path may lead to the same file.
    const fs::path path = fs::canonical(name(), error);
    DF_RETURN_IF_ERROR(LockOutOtherRegistries(path.string() + ".lock"));
    // The files hold secrets. Only their owner may change their mode, so a failure is ignored.
    for (const char* suffix : {"", "-wal", "-shm"}) {
      fs::permissions(path.string() + suffix, fs::perms::group_all | fs::perms::others_all,
                      fs::perm_options::remove, error);
    }
    return first_->Read("PRAGMA journal_mode = WAL", {}, nullptr);
  }

  // On a file of its own, since closing any descriptor of the database would drop SQLite's locks.
  absl::Status LockOutOtherRegistries(const std::string& lock_path) {
    lock_ = open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) == 0) return absl::OkStatus();
    if (errno != EWOULDBLOCK) {
      return InvalidDatabase("cannot lock ", lock_path, ": ", std::strerror(errno));
    }
    return Refusal(absl::StatusCode::kFailedPrecondition, "database_in_use",
                   "another registry is using this SQLite file; stop it, or use PostgreSQL to run "
                   "several");
  }

  const Location location_;
  const DatabaseOptions options_;
  // A database in memory lasts only while a connection is open.
  std::unique_ptr<SqlConnection> first_ = location_.Connect();
  int lock_ = -1;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& location,
                                                         DatabaseOptions options) {
  DF_ASSIGN_OR_RETURN(Location parsed, Location::Parse(location));
  auto database = std::make_unique<OpenDatabase>(std::move(parsed), std::move(options));
  DF_RETURN_IF_ERROR(At(database->name(), database->Prepare()));
  return database;
}

}  // namespace darkforest::registry
