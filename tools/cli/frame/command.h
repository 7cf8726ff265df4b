#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "common/rpc/command_line.h"

namespace darkforest::cli {

class Context;

// As whom a command calls the registry. This decides which shared options it has, such as
// --token-file, and should match the client that the command takes from its Context.
enum class Reach { kOffline, kStranger, kRegistry, kAdmin, kPlayer };

// What a command's --help says besides its options.
struct Usage {
  // One line with no full stop, which the list of commands shows too.
  std::string summary;
  // Any further paragraphs.
  std::string details;
  // At least one whole command line.
  std::vector<std::string> examples;
  Reach reach = Reach::kOffline;
};

// One command of the program. Its options fill its members:
//
//   class FundCommand : public Command {
//     Usage Describe(CLI::App& app) override {
//       AddOption(app, "AMOUNT", &amount_, "How much")->required();
//       return {.summary = "Add to the treasury",
//               .examples = {"darkforest season fund 100"},
//               .reach = Reach::kAdmin};
//     }
//     absl::Status Run(Context& context) override { ... }
//     int64_t amount_ = 0;
//   };
class Command {
 public:
  virtual ~Command() = default;

  // Adds the command's own options to `app`.
  virtual Usage Describe(CLI::App& app) = 0;

  // A failure is printed to stderr, and the program exits with 1.
  virtual absl::Status Run(Context& context) = 0;
};

// The program's commands, in the order that --help lists them.
class CommandList {
 public:
  struct Entry {
    std::string heading;
    std::string name;
    // A group has a summary in place of a command.
    std::unique_ptr<Command> command;
    std::string summary;
  };

  // Lists what is added from now on under `heading`.
  void StartSection(std::string heading) { heading_ = std::move(heading); }

  // A first word that several commands share. It may be added before or after them.
  void AddGroup(std::string name, std::string summary) {
    entries_.push_back({heading_, std::move(name), nullptr, std::move(summary)});
  }

  // `name` is one word, or a group's and one more, such as "season show".
  template <typename SomeCommand, typename... Arguments>
  void Add(std::string name, Arguments... arguments) {
    entries_.push_back({heading_, std::move(name), std::make_unique<SomeCommand>(arguments...)});
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::string heading_;
  std::vector<Entry> entries_;
};

}  // namespace darkforest::cli
