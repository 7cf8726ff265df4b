#include "clients/cli/frame/program.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "clients/cli/frame/context.h"
#include "clients/cli/frame/help.h"
#include "clients/cli/frame/interrupt.h"
#include "clients/cli/frame/output.h"
#include "clients/cli/frame/parameters.h"
#include "common/core/status.h"
#include "common/core/text.h"

namespace darkforest::cli {
namespace {

enum ExitCode { kSuccess = 0, kFailure = 1, kBadUsage = 2, kInterrupted = 130 };

// The command or group that the first words name, and the words that are left.
struct Invocation {
  std::string name;
  Command* command = nullptr;
  std::vector<std::string> words;
};

// Options may stand before the command too, as in `darkforest --json standings`.
Invocation FindCommand(const CommandList& commands, const std::vector<std::string>& words) {
  Invocation found;
  bool is_value = false;
  for (const std::string& word : words) {
    const std::string name = found.name.empty() ? word : absl::StrCat(found.name, " ", word);
    const auto entry = std::ranges::find(commands.entries(), name, &CommandList::Entry::name);
    if (entry != commands.entries().end() && !is_value) {
      found.name = name;
      found.command = entry->command.get();
    } else if (word == "help" && found.command == nullptr && !is_value) {
      found.words.emplace_back("--help");
    } else {
      found.words.push_back(word);
    }
    is_value =
        word == "--registry" || word == "--season" || word == "--token-file" || word == "--player";
  }
  return found;
}

bool AsksForHelp(const std::vector<std::string>& words) {
  return std::any_of(words.begin(), std::ranges::find(words, "--"),
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

CLI::Option* Declare(CLI::App& app, const Parameter& parameter) {
  if (std::holds_alternative<bool*>(parameter.variable)) {
    return app.add_flag(NameOf(parameter))->disable_flag_override();
  }
  if (!IsArgument(parameter)) return app.add_option(NameOf(parameter))->take_all();
  // An argument's spelling is for people, and may hold characters that CLI11 refuses.
  CLI::Option* argument = app.add_option(absl::StrCat("argument", app.get_options().size()));
  const bool many = std::holds_alternative<std::vector<std::string>*>(parameter.variable);
  return many ? argument->expected(1, -1)->allow_extra_args() : argument;
}

absl::Status Parse(const std::vector<Parameter>& parameters, std::vector<std::string> words) {
  CLI::App app;
  std::vector<const CLI::Option*> options;
  options.reserve(parameters.size());
  for (const Parameter& parameter : parameters) options.push_back(Declare(app, parameter));
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(Printable(error.what()));
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    DF_RETURN_IF_ERROR(Fill(parameters[i], options[i]->results()));
  }
  return absl::OkStatus();
}

ExitCode BadUsage(absl::string_view name, absl::string_view problem) {
  PrintNote(absl::StrCat("darkforest: ", problem, "\nSee `darkforest ", name,
                         name.empty() ? "" : " ", "--help`."));
  return kBadUsage;
}

ExitCode RunGroup(const CommandList& commands, const Invocation& group) {
  const std::string first = group.words.empty() ? "" : group.words.front();
  if (first == "--version") {
    PrintLines("darkforest " DARKFOREST_VERSION);
    return kSuccess;
  }
  if (first == "--help" || first == "-h") {
    PrintLines(GroupHelp(group.name, commands));
    return kSuccess;
  }
  if (first.empty() || absl::StartsWith(first, "-")) {
    PrintNote(GroupHelp(group.name, commands));
    return kBadUsage;
  }
  return BadUsage(group.name, absl::StrCat("there is no command \"", Printable(first), "\""));
}

ExitCode RunCommand(const Invocation& invocation) {
  Usage usage = invocation.command->Describe();
  if (AsksForHelp(invocation.words)) {
    PrintLines(CommandHelp(invocation.name, usage));
    return kSuccess;
  }
  SharedOptions shared;
  std::ranges::move(SharedParameters(usage.reach, shared), std::back_inserter(usage.parameters));
  if (const absl::Status parsed = Parse(usage.parameters, invocation.words); !parsed.ok()) {
    return BadUsage(invocation.name, SentenceOf(parsed));
  }
  Context context(shared);
  absl::Status status = invocation.command->Run(context);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    status.Update(absl::DataLossError("cannot write the output; check that its disk has room"));
  }
  if (status.ok()) return kSuccess;
  if (InterruptToken().stop_requested()) return kInterrupted;
  PrintNote(absl::StrCat("darkforest: ", PrintableLines(status.message())));
  return kFailure;
}

}  // namespace

int RunProgram(const CommandList& commands, int argc, const char* const* argv) {
  // A failure is told once, in our words, and not also in gRPC's log.
  setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);
  const Invocation invocation = FindCommand(commands, {argv + 1, argv + argc});
  return invocation.command ? RunCommand(invocation) : RunGroup(commands, invocation);
}

}  // namespace darkforest::cli
