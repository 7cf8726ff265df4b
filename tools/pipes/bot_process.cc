#include "tools/pipes/bot_process.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "common/base/status.h"

namespace darkforest {
namespace {

constexpr size_t kOutputKept = 4096;

}  // namespace

absl::StatusOr<std::unique_ptr<BotProcess>> BotProcess::Start(Launch launch, Streams streams) {
  DF_ASSIGN_OR_RETURN(Pipe input, MakePipe());
  DF_ASSIGN_OR_RETURN(Pipe output, MakePipe());
  DF_ASSIGN_OR_RETURN(Pipe errors, MakePipe());
  const bool piped = streams == Streams::kPiped;
  std::unique_ptr<BotProcess> process(new BotProcess(std::move(launch.on_log)));
  if (!launch.supervisor) launch.supervisor = MakePlainSupervisor();
  DF_RETURN_IF_ERROR(launch.supervisor->Start(
      {.command = std::move(launch.command),
       .folder = std::move(launch.folder),
       .variables = std::move(launch.variables),
       .input = input.reader.number(),
       .output = (piped ? output : errors).writer.number(),
       .errors = launch.shares_stderr ? STDERR_FILENO : errors.writer.number(),
       .grace = launch.grace}));
  process->supervisor_ = std::move(launch.supervisor);
  process->errors_ = LineReader(std::move(errors.reader));
  if (piped) {
    fcntl(input.writer.number(), F_SETFL, O_NONBLOCK);
    process->input_ = std::move(input.writer);
    process->input_reader_ = std::move(input.reader);
    process->output_ = LineReader(std::move(output.reader));
  }
  return process;
}

void BotProcess::Write(absl::string_view text) {
  unwritten_.append(text.data(), text.size());
  Flush();
}

void BotProcess::Flush() {
  const ssize_t written = write(input_.number(), unwritten_.data(), unwritten_.size());
  if (written > 0) unwritten_.erase(0, written);
}

bool BotProcess::Pump(absl::Time deadline, int wake) {
  if (ended()) return false;
  const int64_t left_ms =
      deadline == absl::InfinitePast() ? 0 : absl::ToInt64Milliseconds(deadline - absl::Now());
  std::array<pollfd, 4> awaited = {{{output_.pipe().number(), POLLIN},
                                    {errors_.pipe().number(), POLLIN},
                                    {all_written() ? -1 : input_.number(), POLLOUT},
                                    {wake, POLLIN}}};
  poll(awaited.data(), awaited.size(),
       std::clamp<int64_t>(left_ms, 0, std::numeric_limits<int>::max()));
  if (awaited[0].revents != 0) output_.Fill();
  if (awaited[1].revents != 0) {
    errors_.Fill();
    while (const std::optional<LineReader::Line> line = errors_.Take()) Log(line->text);
  }
  if (awaited[2].revents != 0) Flush();
  return left_ms > 0 && !ended();
}

std::optional<absl::string_view> BotProcess::TakeLine() {
  while (const std::optional<LineReader::Line> line = output_.Take()) {
    if (!line->continued) return line->text;
    Log(line->text);
  }
  return std::nullopt;
}

void BotProcess::Log(absl::string_view line) {
  if (last_output_.size() > 2 * kOutputKept) {
    last_output_.erase(0, last_output_.size() - kOutputKept - 1);
  }
  absl::StrAppend(&last_output_, line, "\n");
  if (on_log_) on_log_(line);
}

void BotProcess::LogPending() {
  Pump(absl::InfinitePast());
  while (const std::optional<absl::string_view> line = TakeLine()) Log(*line);
}

void BotProcess::Dismiss() {
  if (!all_written()) Flush();
  input_.Close();
  if (supervisor_) supervisor_->Dismiss();
}

int BotProcess::End() {
  Dismiss();
  // A process that even SIGKILL did not end could hold the pipes open, so this also watches the
  // supervisor.
  while (supervisor_) {
    Pump(absl::Now() + absl::Seconds(1));
    const std::optional<int> status = supervisor_->ExitStatus(/*wait=*/ended());
    LogPending();
    if (!status) continue;
    status_ = *status;
    supervisor_.reset();
  }
  return status_;
}

absl::Status BotProcess::Exited() {
  const int status = End();
  const char* signal = status > 128 ? sigdescr_np(status - 128) : nullptr;
  return Refusal(absl::StatusCode::kAborted, "bot_failed", "exited with status ", status,
                 signal != nullptr ? absl::StrCat(" (", signal, ")") : "");
}

std::string BotProcess::LastOutput() const {
  absl::string_view kept = absl::StripTrailingAsciiWhitespace(last_output_);
  if (kept.size() > kOutputKept) {
    kept.remove_prefix(kept.size() - kOutputKept);
    // With no line ending this removes nothing, since npos + 1 is 0.
    kept.remove_prefix(kept.find('\n') + 1);
  }
  return absl::StrReplaceAll(kept, {{"\t", "    "}});
}

std::string DescribeLastOutput(absl::string_view output) {
  return output.empty() ? "It printed nothing."
                        : absl::StrCat("The last that it printed:\n", output);
}

std::string ShellWord(absl::string_view word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains("_-+./:,", letter);
  });
  return plain ? std::string(word)
               : absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
}

}  // namespace darkforest
