#include "tools/program_sim/supervised_program.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace darkforest {
namespace {

constexpr size_t kOutputKept = 4096;
constexpr int kCannotRun = 127;

int ShellStatus(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

// The functions from here to Supervise run in the fork of a process with threads, so they only make
// system calls.

[[noreturn]] void BecomeCommand(const char* command, char* const* environment, int output) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  signal(SIGPIPE, SIG_DFL);
  // A script's `kill 0` must not reach the supervisor.
  setpgid(0, 0);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  execle("/bin/sh", "sh", "-c", command, nullptr, environment);
  _exit(kCannotRun);
}

// Returns whether there were any.
bool KillChildren() {
  std::array<char, 4096> text;
  const int list = open("/proc/thread-self/children", O_RDONLY);
  const ssize_t size = read(list, text.data(), text.size());
  close(list);
  pid_t child = 0;
  // Each number ends with a space.
  for (ssize_t i = 0; i < size; ++i) {
    if (text[i] == ' ' && child > 0) kill(child, SIGKILL);
    child = text[i] == ' ' ? 0 : child * 10 + (text[i] - '0');
  }
  return size > 0;
}

[[noreturn]] void Supervise(pid_t parent, const char* command, char* const* environment,
                            int output) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGTERM);
  sigaddset(&awaited, SIGCHLD);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  // Out of reach of the terminal's Ctrl-C, and of whoever kills the parent's group.
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const pid_t shell = getppid() == parent ? fork() : -1;
  if (shell < 0) _exit(kCannotRun);
  if (shell == 0) BecomeCommand(command, environment, output);

  int status = 0;
  while (sigwaitinfo(&awaited, nullptr) != SIGTERM && waitpid(shell, &status, WNOHANG) != shell) {
  }
  kill(-shell, SIGKILL);
  // The children of each process that is killed become ours, and are killed in their turn.
  while (KillChildren()) wait(nullptr);
  _exit(ShellStatus(status));
}

}  // namespace

absl::StatusOr<std::unique_ptr<SupervisedProgram>> SupervisedProgram::Start(
    const std::string& command, const std::vector<std::string>& environment) {
  std::vector<char*> entries;
  entries.reserve(environment.size() + 1);
  for (const std::string& entry : environment) entries.push_back(const_cast<char*>(entry.c_str()));
  entries.push_back(nullptr);

  std::array<int, 2> pipe_ends;
  if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0)
    return absl::ErrnoToStatus(errno, "cannot make a pipe");
  const pid_t parent = getpid();
  const pid_t supervisor = fork();
  if (supervisor == 0) Supervise(parent, command.c_str(), entries.data(), pipe_ends[1]);
  const int error = errno;
  close(pipe_ends[1]);
  if (supervisor > 0) return std::make_unique<SupervisedProgram>(supervisor, pipe_ends[0]);
  close(pipe_ends[0]);
  return absl::ErrnoToStatus(error, "cannot start a process");
}

SupervisedProgram::SupervisedProgram(pid_t supervisor, int output)
    : supervisor_(supervisor), reader_(&SupervisedProgram::KeepOutput, this, output) {}

std::optional<int> SupervisedProgram::ExitStatus() {
  int status = 0;
  if (!exit_status_ && waitpid(supervisor_, &status, WNOHANG) == supervisor_) {
    exit_status_ = ShellStatus(status);
  }
  return exit_status_;
}

const std::string& SupervisedProgram::End() {
  if (!exit_status_) {
    int status = 0;
    kill(supervisor_, SIGTERM);
    waitpid(supervisor_, &status, 0);
    exit_status_ = ShellStatus(status);
  }
  if (reader_.joinable()) reader_.join();
  return last_output_;
}

void SupervisedProgram::KeepOutput(int output) {
  std::array<char, kOutputKept> block;
  for (ssize_t size; (size = read(output, block.data(), block.size())) > 0;) {
    last_output_.append(block.data(), size);
    if (last_output_.size() > kOutputKept) last_output_.erase(0, last_output_.size() - kOutputKept);
  }
  close(output);
}

}  // namespace darkforest
