#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "tools/pipes/descriptor.h"
#include "tools/pipes/line_reader.h"
#include "tools/pipes/supervisor.h"

namespace darkforest {

// How to start a bot, or its build.
struct Launch {
  // For the shell.
  std::string command;
  // Where it runs; empty for this process's folder.
  std::filesystem::path folder;
  // Each as "NAME=value". Its supervisor adds the rest of its environment.
  std::vector<std::string> variables;
  // How long it has to exit after the end of its input, and again after SIGTERM.
  absl::Duration grace = absl::Seconds(3);
  // Gets each line of its log, which may hold any bytes.
  std::function<void(absl::string_view line)> on_log;
  // Whether it writes to this process's stderr, rather than to its log.
  bool shares_stderr = false;
  // What runs it; by default a plain one, with no sandbox.
  std::shared_ptr<Supervisor> supervisor;
};

// A running command that cannot outlive this object, or this process however it dies. It has no
// thread: its pipes move only during calls, which must come from one thread at a time.
class BotProcess {
 public:
  enum class Streams {
    // The caller writes its stdin and reads its stdout.
    kPiped,
    // Its stdin is empty, and its stdout goes to its log.
    kLogged
  };

  static absl::StatusOr<std::unique_ptr<BotProcess>> Start(Launch launch, Streams streams);
  ~BotProcess() { End(); }

  // Writes to its stdin. What the pipe has no room for is written by Pump.
  void Write(absl::string_view text);
  bool all_written() const { return unwritten_.empty(); }

  // Waits until a pipe moves, `wake` is readable or `deadline` comes. Returns false if the program
  // has ended or the deadline has passed, though there may still be new lines to take.
  bool Pump(absl::Time deadline, int wake = -1);

  // For a caller that waits by itself, and then calls Pump with a deadline that has passed.
  int input() const { return input_.number(); }
  int output() const { return output_.pipe().number(); }
  int errors() const { return errors_.pipe().number(); }

  // How many bytes have been read from it.
  uint64_t printed() const { return output_.bytes_read() + errors_.bytes_read(); }

  // The next line of its stdout that has come. It lasts until the next Pump.
  std::optional<absl::string_view> TakeLine();

  void Log(absl::string_view line);
  // Moves to its log whatever it has written, without waiting.
  void LogPending();

  // Whether it has been seen to end, with all that it started.
  bool ended() const { return !output_.pipe().open() && !errors_.pipe().open(); }

  // Begins to end it, without waiting: it gets the end of its input, then SIGTERM, then SIGKILL.
  void Dismiss();
  // Dismisses it and waits. Gives its status as a shell does: 128 + N for signal N.
  int End();

  // Ends it, and gives a `bot_failed` that says how it exited.
  absl::Status Exited();
  // The last few kilobytes of its log.
  std::string LastOutput() const;

 private:
  explicit BotProcess(std::function<void(absl::string_view)> on_log) : on_log_(std::move(on_log)) {}

  void Flush();

  std::function<void(absl::string_view)> on_log_;
  // Null once it has ended.
  std::shared_ptr<Supervisor> supervisor_;
  int status_ = 0;
  Descriptor input_;
  // While the reading end is open here too, a write cannot raise SIGPIPE.
  Descriptor input_reader_;
  std::string unwritten_;
  LineReader output_;
  LineReader errors_;
  std::string last_output_;
};

// A sentence with what a program last printed, to follow the news of its failure.
std::string DescribeLastOutput(absl::string_view output);

// `word` as a shell must be given it.
std::string ShellWord(absl::string_view word);

}  // namespace darkforest
