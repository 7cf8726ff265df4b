#include "clients/cli/frame/help.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "clients/cli/frame/parameters.h"

namespace darkforest::cli {
namespace {

constexpr size_t kHelpWidth = 100;
constexpr size_t kOptionColumn = 28;
constexpr size_t kCommandColumn = 15;

// `line` followed by `text`, whose words wrap to `column`. A newline in it is kept.
std::string Wrap(std::string line, size_t column, absl::string_view text) {
  std::string done;
  const auto end_line = [&] {
    absl::StrAppend(&done, absl::StripTrailingAsciiWhitespace(line), "\n");
    line.assign(column, ' ');
  };
  if (!line.empty() && line.size() + 2 > column) end_line();
  line.resize(column, ' ');
  for (const absl::string_view paragraph : absl::StrSplit(text, '\n')) {
    for (const absl::string_view word : absl::StrSplit(paragraph, ' ')) {
      if (line.size() > column && line.size() + word.size() > kHelpWidth) end_line();
      absl::StrAppend(&line, word, " ");
    }
    end_line();
  }
  return done;
}

std::string ParameterHelp(const Parameter& parameter) {
  std::string help = parameter.help;
  if (!parameter.choices.empty()) {
    absl::StrAppend(&help, ": ", absl::StrJoin(parameter.choices, ", "));
  }
  if (const std::string value = ValueOf(parameter); !value.empty()) {
    absl::StrAppend(&help, " (default: ", value, ")");
  }
  return Wrap("  " + absl::StrReplaceAll(parameter.spelling, {{",", ", "}}), kOptionColumn, help);
}

std::string Synopsis(absl::string_view name, const Usage& usage) {
  std::string synopsis = absl::StrCat("darkforest ", name);
  for (const Parameter& parameter : usage.parameters) {
    if (parameter.required) {
      absl::StrAppend(&synopsis, " ", parameter.spelling.substr(parameter.spelling.find(',') + 1));
    } else if (IsArgument(parameter)) {
      absl::StrAppend(&synopsis, " [", parameter.spelling, "]");
    }
  }
  return synopsis + " [OPTIONS]";
}

std::string ExampleLines(const std::vector<std::string>& examples) {
  return absl::StrCat(examples.size() > 1 ? "\nExamples:\n  " : "\nExample:\n  ",
                      absl::StrJoin(examples, "\n  "), "\n");
}

std::string ProgramHelp(const CommandList& commands) {
  std::string help = "A contest server for bots.\n\nUsage: darkforest COMMAND [OPTIONS]\n";
  absl::string_view heading;
  for (const CommandList::Entry& entry : commands.entries()) {
    if (absl::StrContains(entry.name, ' ')) continue;
    if (entry.heading != heading) absl::StrAppend(&help, "\n", entry.heading, ":\n");
    heading = entry.heading;
    help += Wrap("  " + entry.name, kCommandColumn,
                 entry.command ? entry.command->Describe().summary : entry.summary);
  }
  return help +
         ExampleLines({"darkforest up", "darkforest register --help", "darkforest --version"});
}

}  // namespace

std::string CommandHelp(absl::string_view name, const Usage& usage) {
  std::string help = absl::StrCat(usage.summary, ".\n\nUsage: ", Synopsis(name, usage), "\n");
  if (!usage.details.empty()) absl::StrAppend(&help, "\n", Wrap("", 0, usage.details));
  help += "\nOptions:\n";
  for (const Parameter& parameter : usage.parameters) help += ParameterHelp(parameter);
  SharedOptions unset;
  for (const Parameter& shared : SharedParameters(usage.reach, unset))
    help += ParameterHelp(shared);
  return help + ExampleLines(usage.examples);
}

std::string GroupHelp(absl::string_view group, const CommandList& commands) {
  if (group.empty()) return ProgramHelp(commands);
  std::string summary;
  std::string list;
  std::vector<std::string> examples;
  for (const CommandList::Entry& entry : commands.entries()) {
    if (entry.name == group) summary = entry.summary;
    absl::string_view word = entry.name;
    if (!absl::ConsumePrefix(&word, absl::StrCat(group, " "))) continue;
    const Usage usage = entry.command->Describe();
    list += Wrap(absl::StrCat("  ", word), kCommandColumn, usage.summary);
    examples.push_back(usage.examples.front());
  }
  return absl::StrCat(summary, ".\n\nUsage: darkforest ", group,
                      " COMMAND [OPTIONS]\n\nCommands:\n", list, ExampleLines(examples));
}

}  // namespace darkforest::cli
