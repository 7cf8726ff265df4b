#include "tools/sim/program_shelf.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/files.h"
#include "common/system/open_files.h"
#include "tools/sandbox/sandbox.h"
#include "tools/sim/lineup.h"
#include "tools/sim/sandboxed_program.h"

namespace darkforest {
namespace {

// For each thread. It bounds the memory of a tournament between hundreds of programs.
constexpr size_t kMostIdleCopies = 64;
constexpr size_t kLongestLogStem = 60;

// Such as "pipe-python3-bot-py". A long name keeps its end, where names differ.
std::string LogStem(std::string bot) {
  std::ranges::replace_if(bot, [](char letter) { return !absl::ascii_isalnum(letter); }, ' ');
  bot.erase(0, bot.size() - std::min(bot.size(), kLongestLogStem));
  const std::vector<std::string> words = absl::StrSplit(bot, ' ', absl::SkipEmpty());
  return words.empty() ? "bot" : absl::StrJoin(words, "-");
}

}  // namespace

absl::Status ProgramCopy::Start(const PreparedProgram& prepared) {
  if (!log_path_.empty()) log_.open(log_path_);
  DF_RETURN_IF_ERROR(LogStatus());
  const auto log = [this](absl::string_view line) { Log(line); };
  if (prepared.sandbox) {
    DF_ASSIGN_OR_RETURN(
        program_, StartSandboxedProgram(*prepared.sandbox, prepared.built,
                                        {.limits = options_.limits, .trial = true, .on_log = log}));
    return absl::OkStatus();
  }
  const ProgramStarter start = IsExecProgram(bot_) ? options_.start_exec : StartPipedProgram;
  DF_ASSIGN_OR_RETURN(program_, start({.command = prepared.folder.run,
                                       .folder = prepared.folder.path,
                                       .variables = {"DARKFOREST_TRIAL=1"},
                                       .grace = options_.patience / 5,
                                       .on_log = log},
                                      options_.patience));
  return absl::OkStatus();
}

void ProgramCopy::Sit(const MatchSetup& setup, const Match& match, const MatchPlan& plan,
                      SeatNumber seat) {
  if (match_) program_->process().LogPending();
  previous_match_ = std::exchange(match_, plan.number);
  seat_ = seat;
  has_heading_ = false;
  program_->BeginMatch(setup, match, plan);
}

void ProgramCopy::Log(absl::string_view line) {
  if (options_.on_log) options_.on_log({bot_, match_.value_or(0), seat_}, line);
  if (!log_.is_open()) return;
  if (!std::exchange(has_heading_, true)) {
    log_ << "== match " << match_.value_or(0) << ", seat " << seat_.value() << " ==\n";
  }
  // Each line is flushed, so that Ctrl-C loses none.
  log_ << line << '\n' << std::flush;
}

absl::Status ProgramCopy::LogStatus() const {
  if (!log_.fail()) return absl::OkStatus();
  return absl::DataLossError("cannot write " + Printable(log_path_.string()));
}

absl::StatusOr<PreparedProgram> ProgramCatalog::Prepare(const std::string& bot) {
  const std::lock_guard lock(mutex_);
  if (const auto known = prepared_.find(bot); known != prepared_.end()) return known->second;
  PreparedProgram program;
  if (options_.sandbox || NeedsSandbox(bot)) {
    if (IsCommand(bot)) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_lineup",
                     "a sandbox runs a bot's folder or file, and not a command such as ",
                     Printable(ShellWord(bot)));
    }
    if (!sandbox_) {
      DF_ASSIGN_OR_RETURN(sandbox_,
                          At(Printable(bot) + " runs only in the sandbox", Sandbox::Open()));
    }
    program.sandbox = sandbox_;
    DF_ASSIGN_OR_RETURN(v1::BotFiles built, BuildSandboxedProgram(*sandbox_, bot, options_.limits));
    program.built = std::make_shared<v1::BotFiles>(std::move(built));
  } else if (!IsExecProgram(bot)) {
    DF_ASSIGN_OR_RETURN(program.folder, FindPipedBot(bot));
    DF_RETURN_IF_ERROR(BuildBot(program.folder));
  } else if (options_.start_exec) {
    program.folder.run = bot.substr(kExecPrefix.size());
  } else {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_lineup",
                   "this command cannot run exec: programs; use 'pipe:COMMAND'");
  }
  if (!options_.logs.empty()) DF_RETURN_IF_ERROR(CreateFolder(options_.logs));
  RaiseOpenFileLimit();
  return prepared_[bot] = program;
}

absl::StatusOr<std::unique_ptr<ProgramCopy>> ProgramCatalog::Start(const std::string& bot) {
  DF_ASSIGN_OR_RETURN(const PreparedProgram program, Prepare(bot));
  auto copy = std::make_unique<ProgramCopy>(bot, options_, NextLogPath(bot));
  DF_RETURN_IF_ERROR(copy->Start(program));
  return copy;
}

std::filesystem::path ProgramCatalog::NextLogPath(const std::string& bot) {
  if (options_.logs.empty()) return {};
  const std::string stem = LogStem(bot);
  const std::lock_guard lock(mutex_);
  return options_.logs / absl::StrCat(stem, ".", ++logs_[stem], ".log");
}

absl::StatusOr<std::unique_ptr<ProgramCopy>> ProgramShelf::Take(const std::string& bot) {
  const auto found = std::ranges::find(idle_, bot, &ProgramCopy::bot);
  if (found == idle_.end()) return catalog_.Start(bot);
  std::unique_ptr<ProgramCopy> copy = std::move(*found);
  idle_.erase(found);
  return copy;
}

void ProgramShelf::Trim(size_t seats) {
  while (idle_.size() > std::max(seats + 1, kMostIdleCopies)) idle_.pop_front();
}

void ProgramShelf::DismissAll() {
  for (const std::unique_ptr<ProgramCopy>& copy : idle_) copy->program().Dismiss();
}

}  // namespace darkforest
