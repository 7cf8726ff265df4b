#include "tools/cli/frame/help.h"

#include <vector>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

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

// `name`, and the word for the option's value if it takes one.
std::string WithValue(const std::string& name, const CLI::Option& option) {
  return option.get_type_name().empty() ? name : name + " " + option.get_type_name();
}

std::string ExampleLines(const std::vector<std::string>& examples) {
  return absl::StrCat(examples.size() > 1 ? "\nExamples:\n  " : "\nExample:\n  ",
                      absl::StrJoin(examples, "\n  "), "\n");
}

}  // namespace

std::string FullName(const CLI::App& app) {
  return app.get_parent() ? FullName(*app.get_parent()) + " " + app.get_name() : app.get_name();
}

std::string CommandHelp(const CLI::App& command, const Usage& usage) {
  std::string synopsis = FullName(command);
  std::string options;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    if (option->get_required()) {
      absl::StrAppend(&synopsis, " ", WithValue(option->get_name(), *option));
    } else if (option->get_positional()) {
      absl::StrAppend(&synopsis, " [", option->get_name(), "]");
    }
    const std::string names = absl::StrReplaceAll(
        option->get_name(option->get_positional(), /*all_options=*/true), {{",", ", "}});
    const std::string value = option->get_default_str();
    options += Wrap("  " + WithValue(names, *option), kOptionColumn,
                    option->get_description() + (value.empty() ? "" : " (default: " + value + ")"));
  }
  return absl::StrCat(usage.summary, ".\n\nUsage: ", synopsis, " [OPTIONS]\n",
                      usage.details.empty() ? "" : "\n" + Wrap("", 0, usage.details),
                      "\nOptions:\n", options, ExampleLines(usage.examples));
}

std::string GroupHelp(const CLI::App& group, const Usage& usage) {
  std::string help =
      absl::StrCat(usage.summary, ".\n\nUsage: ", FullName(group), " COMMAND [OPTIONS]\n");
  std::string heading;
  for (const CLI::App* command : group.get_subcommands({})) {
    if (command->get_silent()) continue;
    if (command->get_group() != heading) absl::StrAppend(&help, "\n", command->get_group(), ":\n");
    heading = command->get_group();
    help += Wrap("  " + command->get_name(), kCommandColumn, command->get_description());
  }
  return help + ExampleLines(usage.examples);
}

}  // namespace darkforest::cli
