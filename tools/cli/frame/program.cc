#include "tools/cli/frame/program.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "common/rpc/listen_options.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/help.h"
#include "tools/cli/frame/interrupt.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {
namespace {

enum ExitCode { kSuccess = 0, kFailure = 1, kBadUsage = 2, kInterrupted = 130 };

// The program, a group or a command. Only a command has something to run.
struct Node {
  Usage usage;
  Command* command = nullptr;
};

std::string TokenHelp(Reach reach) {
  const std::string variables = "DARKFOREST_TOKEN or DARKFOREST_TOKEN_FILE)";
  if (reach == Reach::kStranger) return "Ignored, since this command needs no token";
  if (reach == Reach::kAdmin) return "The admin's token (DARKFOREST_ADMIN_TOKEN, " + variables;
  if (reach == Reach::kRegistry) return "The token to call with (" + variables;
  return "A token in place of the one that `register` saved (" + variables;
}

void AddSharedOptions(CLI::App& app, Reach reach, SharedOptions& options) {
  if (reach == Reach::kPlayer) {
    AddOption(app, "--player NAME", &options.player,
              "Which of the players registered on this machine (DARKFOREST_PLAYER)");
  }
  if (reach != Reach::kOffline) {
    AddOption(
        app, "--registry HOST:PORT", &options.registry,
        absl::StrCat("Where the registry is (DARKFOREST_REGISTRY, or ", kDefaultRegistry, ")"));
    AddOption(app, "--season SEASON", &options.season,
              "Its number or name, if there are several (DARKFOREST_SEASON)");
    AddOption(app, "--token-file FILE", &options.token_file, TokenHelp(reach));
  }
  AddOption(app, "--json", &options.json, "Print JSON");
}

// Gives `command` the options that stood before its name, as in `darkforest --json standings`.
void HandDownOptions(const CLI::App& program, CLI::App& command) {
  for (const CLI::Option* given : program.get_options()) {
    if (given->count() == 0) continue;
    CLI::Option* own = command.get_option_no_throw(given->get_name());
    if (own == nullptr) throw CLI::ExtrasError({given->get_name()});
    own->add_result(given->results());
  }
}

// Makes `help WORDS` mean `WORDS --help`.
void AddHelpWord(CLI::App& program, CLI::App& group) {
  group.add_subcommand("help")->silent()->preparse_callback(
      [&program](size_t /*words_left*/) { program.get_help_ptr()->add_result("true"); });
}

std::map<const CLI::App*, Node> AddCommands(CLI::App& program, const CommandList& commands,
                                            SharedOptions& shared) {
  std::map<const CLI::App*, Node> nodes;
  nodes[&program].usage = {
      .summary = "A contest server for bots",
      .examples = {"darkforest up", "darkforest register --help", "darkforest --version"}};
  AddHelpWord(program, program);
  // First words come first, since a group may be listed after its commands.
  for (const CommandList::Entry& entry : commands.entries()) {
    if (entry.name.find(' ') != std::string::npos) continue;
    CLI::App* app = program.add_subcommand(entry.name, entry.summary)->group(entry.heading);
    nodes[app].usage.summary = entry.summary;
    if (!entry.command) AddHelpWord(program, *app->fallthrough());
  }
  for (const CommandList::Entry& entry : commands.entries()) {
    if (!entry.command) continue;
    const std::pair<std::string, std::string> words = absl::StrSplit(entry.name, ' ');
    CLI::App* first = program.get_subcommand(words.first);
    CLI::App* app =
        words.second.empty() ? first : first->add_subcommand(words.second)->group("Commands");
    const Usage usage = entry.command->Describe(*app);
    AddSharedOptions(*app, usage.reach, shared);
    // An option that may be repeated takes one value each time, and leaves the arguments alone.
    for (CLI::Option* option : app->get_options()) {
      if (option->nonpositional()) option->allow_extra_args(false);
    }
    app->description(usage.summary)->fallthrough(false);
    app->preparse_callback(
        [&program, app](size_t /*words_left*/) { HandDownOptions(program, *app); });
    nodes[first].usage.examples.push_back(usage.examples.front());
    nodes[app] = {usage, entry.command.get()};
  }
  return nodes;
}

ExitCode BadUsage(const CLI::App& app, absl::string_view problem) {
  PrintNote(
      absl::StrCat("darkforest: ", Printable(problem), "\nSee `", FullName(app), " --help`."));
  return kBadUsage;
}

ExitCode RunCommand(Command& command, const SharedOptions& shared) {
  Context context(shared);
  absl::Status status = command.Run(context);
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
  CLI::App program("", "darkforest");
  program.require_subcommand(0, 1)->option_defaults()->disable_flag_override();
  SharedOptions shared;
  const std::map<const CLI::App*, Node> nodes = AddCommands(program, commands, shared);
  AddSharedOptions(program, Reach::kPlayer, shared);
  program.set_version_flag("--version",
                           "darkforest " DARKFOREST_VERSION ", on gRPC " + GrpcVersion());

  std::string problem;
  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    PrintLines(version.what());
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    problem = error.what();
  }

  // Asking for help outweighs any mistake on the same line.
  const CLI::App* app = &program;
  bool asks_for_help = app->count("--help") > 0;
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    asks_for_help |= app->count("--help") > 0;
  }
  const Node& node = nodes.at(app);
  if (asks_for_help) {
    PrintLines(node.command ? CommandHelp(*app, node.usage) : GroupHelp(*app, node.usage));
    return kSuccess;
  }
  if (node.command == nullptr) {
    const std::vector<std::string> unknown = program.remaining();
    if (!unknown.empty() && !unknown.front().starts_with('-')) {
      return BadUsage(*app, "there is no command \"" + unknown.front() + "\"");
    }
    PrintNote(GroupHelp(*app, node.usage));
    return kBadUsage;
  }
  for (const CLI::Option* option : app->get_options()) {
    if (option->count() > 1 && option->get_expected_max() <= 1) {
      problem = option->get_name() + " is given more than once";
    }
  }
  return problem.empty() ? RunCommand(*node.command, shared) : BadUsage(*app, problem);
}

}  // namespace darkforest::cli
