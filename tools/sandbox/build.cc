#include "tools/sandbox/build.h"

#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/size_text.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "common/game/bot_files.h"
#include "common/game/limits.h"
#include "tools/bot_files/recipe.h"
#include "tools/pipes/bot_process.h"
#include "tools/sandbox/capped_output.h"

namespace darkforest {
namespace {

// Waits for a build to end, and gives what went wrong, to follow its name, or else nothing.
std::string AwaitBuild(BotProcess& process, ConfinedCommand& command, const BuildLimits& limits,
                       const std::stop_token& stop) {
  const std::stop_callback cancel(stop, [&] { command.Dismiss(); });
  command.SetAwaited(true);
  for (absl::Duration slept; process.Pump(absl::InfiniteFuture(), command.alarm());) {
    if (command.TakeAlarm() && command.Asleep()) slept += kSleepSample;
    if (slept > limits.sleep) {
      return absl::StrCat("waited for more than ", FormatSpan(limits.sleep), " without working");
    }
    if (process.printed() > kMostPrintedBytes) {
      return absl::StrCat("printed more than ", FormatSize(kMostPrintedBytes));
    }
  }
  if (command.breach() == ConfinedCommand::Breach::kCpu) {
    return absl::StrCat("used more than ", FormatSpan(limits.cpu), " of CPU time");
  }
  if (command.breach() == ConfinedCommand::Breach::kMemory) {
    return absl::StrCat("used more than ", FormatSize(limits.confinement.memory_bytes),
                        " of memory");
  }
  return process.End() == 0 ? "" : std::string(SentenceOf(process.Exited()));
}

BuildResult UnfitBot(absl::string_view when, const absl::Status& fault, std::string output = "") {
  return {absl::StrCat(when, ": ", SentenceOf(fault), "."), std::move(output)};
}

}  // namespace

absl::StatusOr<BotFolder> CommandsOf(const v1::BotFiles& bot) {
  for (const v1::BotFile& file : bot.files()) {
    if (file.path() == kBotToml && file.contents().size() <= kBotTomlBytes) {
      return At(file.path(), ParseBotToml(file.contents()));
    }
  }
  return InvalidBot("it needs a bot.toml of up to ", FormatSize(kBotTomlBytes),
                    " with a command, such as run = \"./bot\"");
}

absl::StatusOr<BuildResult> RunBuildCommand(Sandbox& sandbox, const std::string& command,
                                            v1::BotFiles files, const BuildLimits& limits,
                                            const std::stop_token& stop) {
  CappedOutput output;
  const std::shared_ptr<ConfinedCommand> confined =
      sandbox.Confine(std::make_shared<v1::BotFiles>(std::move(files)), limits.confinement);
  confined->LimitCpu(limits.cpu);
  DF_ASSIGN_OR_RETURN(
      const std::unique_ptr<BotProcess> process,
      BotProcess::Start({.command = command,
                         .on_log = [&](absl::string_view line) { output.Add(line); },
                         .supervisor = confined},
                        BotProcess::Streams::kLogged));
  const std::string fault = AwaitBuild(*process, *confined, limits, stop);
  process->End();
  if (stop.stop_requested()) return absl::CancelledError();
  if (const absl::Status started = confined->start_status(); !started.ok()) {
    const std::string said(absl::StripAsciiWhitespace(output.Text()));
    return absl::Status(started.code(), said.empty() ? started.message() : said);
  }
  if (!fault.empty()) return BuildResult{absl::StrCat("Its build ", fault, "."), output.Text()};
  absl::StatusOr<v1::BotFiles> built = confined->CollectFiles();
  if (!built.ok()) return UnfitBot("Its build cannot be kept", built.status(), output.Text());
  return BuildResult{.output = output.Text(), .files = *std::move(built)};
}

absl::StatusOr<BuildResult> BuildInSandbox(Sandbox& sandbox, v1::BotFiles bot,
                                           const std::stop_token& stop) {
  absl::Status sound = CheckBotFiles(bot, limits::kUploadBytes, limits::kUploadFiles);
  if (sound.ok()) sound = CompleteRecipe(bot).status();
  const absl::StatusOr<BotFolder> commands = sound.ok() ? CommandsOf(bot) : sound;
  if (!commands.ok()) return UnfitBot("It cannot be built", commands.status());
  if (commands->build.empty()) return BuildResult{.files = std::move(bot)};
  DF_ASSIGN_OR_RETURN(BuildResult result,
                      RunBuildCommand(sandbox, commands->build, std::move(bot), {}, stop));
  if (const absl::Status runnable = CommandsOf(result.files).status();
      result.failure.empty() && !runnable.ok()) {
    return UnfitBot("After its build it cannot be run", runnable, std::move(result.output));
  }
  return result;
}

}  // namespace darkforest
