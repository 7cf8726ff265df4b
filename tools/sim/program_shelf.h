#pragma once

#include <cstdint>
#include <fstream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "darkforest/v1/submission_service.pb.h"
#include "tools/pipes/bot_folder.h"
#include "tools/sim/program_options.h"
#include "tools/sim/sim_program.h"

namespace darkforest {

// A program that has been found and built.
struct PreparedProgram {
  BotFolder folder;
  // Set if it runs in this sandbox, from `built` rather than `folder`.
  std::shared_ptr<Sandbox> sandbox;
  std::shared_ptr<const v1::BotFiles> built;
};

// A running copy of a program, with its log.
class ProgramCopy {
 public:
  ProgramCopy(std::string bot, const ProgramOptions& options, std::filesystem::path log_path)
      : bot_(std::move(bot)), options_(options), log_path_(std::move(log_path)) {}

  absl::Status Start(const PreparedProgram& prepared);

  // Begins a match, under which its log goes from now on.
  void Sit(const MatchSetup& setup, const Match& match, const MatchPlan& plan, SeatNumber seat);

  const std::string& bot() const { return bot_; }
  SimProgram& program() { return *program_; }
  std::optional<uint32_t> previous_match() const { return previous_match_; }
  // Fails if its log could not be written.
  absl::Status LogStatus() const;

 private:
  void Log(absl::string_view line);

  const std::string bot_;
  const ProgramOptions& options_;
  const std::filesystem::path log_path_;
  std::ofstream log_;
  std::optional<uint32_t> match_;
  std::optional<uint32_t> previous_match_;
  SeatNumber seat_;
  bool has_heading_ = false;
  // Last, because it logs as it ends.
  std::unique_ptr<SimProgram> program_;
};

// The programs that a simulation knows how to start. Any thread may call.
class ProgramCatalog {
 public:
  explicit ProgramCatalog(ProgramOptions options)
      : options_(std::move(options)), sandbox_(options_.sandbox) {}

  const ProgramOptions& options() const { return options_; }

  // Finds and builds the program, unless that has been done.
  absl::StatusOr<PreparedProgram> Prepare(const std::string& bot);

  absl::StatusOr<std::unique_ptr<ProgramCopy>> Start(const std::string& bot);

 private:
  std::filesystem::path NextLogPath(const std::string& bot);

  const ProgramOptions options_;
  std::mutex mutex_;
  // Unless the options have one, it is opened for the first program that needs it.
  std::shared_ptr<Sandbox> sandbox_;
  std::map<std::string, PreparedProgram> prepared_;
  // How many logs have each stem.
  std::map<std::string, int> logs_;
};

// The copies that one thread keeps running between its matches.
class ProgramShelf {
 public:
  explicit ProgramShelf(ProgramCatalog& catalog) : catalog_(catalog) {}

  const ProgramOptions& options() const { return catalog_.options(); }

  // The copy that has waited longest, or else a new one.
  absl::StatusOr<std::unique_ptr<ProgramCopy>> Take(const std::string& bot);
  void PutBack(std::unique_ptr<ProgramCopy> copy) { idle_.push_back(std::move(copy)); }

  // Ends the copies that have waited longest, if there are many more than a match of `seats` needs.
  void Trim(size_t seats);

  // Begins to end every copy, so that all exit at the same time.
  void DismissAll();

 private:
  ProgramCatalog& catalog_;
  std::list<std::unique_ptr<ProgramCopy>> idle_;
};

}  // namespace darkforest
