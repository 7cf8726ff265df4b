#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace darkforest::cli {

class Context;

// The variable that an argument or option fills. What it holds beforehand is the default, which
// --help shows. A bool is a flag with no value, and a vector may be given many times.
using Variable = std::variant<bool*, std::string*, uint32_t*, uint64_t*, int64_t*, absl::Duration*,
                              std::optional<uint32_t>*, std::optional<uint64_t>*,
                              std::optional<absl::Duration>*, std::vector<std::string>*>;

struct Parameter {
  // "FILE" is an argument, "--early" a flag, and "--port N" or "-o,--output FILE" an option.
  std::string spelling;
  Variable variable;
  std::string help;
  bool required = false;
  // If there are any, the only values allowed.
  std::vector<std::string> choices;
};

// As whom a command calls the registry, which decides its shared options and their help. It matches
// the client that the command takes from its Context.
enum class Reach { kOffline, kStranger, kRegistry, kAdmin, kPlayer };

// What a command's --help says, and what it accepts.
struct Usage {
  // One line with no full stop, which the list of commands shows too.
  std::string summary;
  // Any further paragraphs.
  std::string details;
  // At least one whole command line.
  std::vector<std::string> examples;
  Reach reach = Reach::kOffline;
  std::vector<Parameter> parameters;
};

// One command of the program. Its members are its parameters:
//
//   class FundCommand : public Command {
//     Usage Describe() override {
//       return {.summary = "Add to the treasury",
//               .examples = {"darkforest season fund 100"},
//               .reach = Reach::kAdmin,
//               .parameters = {{"AMOUNT", &amount_, "How much", kRequired}}};
//     }
//     absl::Status Run(Context& context) override { ... }
//     int64_t amount_ = 0;
//   };
class Command {
 public:
  static constexpr bool kRequired = true;
  static constexpr bool kOptional = false;

  virtual ~Command() = default;

  virtual Usage Describe() = 0;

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
