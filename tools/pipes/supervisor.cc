#include "tools/pipes/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

#include "absl/strings/match.h"
#include "common/base/status.h"
#include "tools/pipes/descriptor.h"

namespace darkforest {
namespace {

constexpr int kCannotRun = 127;
constexpr int kLifeline = 3;

// This runs in the fork of a process with threads, so it only makes system calls.
class Subreaper {
 public:
  Subreaper(const Supervision& job, char* const* environment, int lifeline)
      : job_(job), environment_(environment), lifeline_(lifeline) {}

  [[noreturn]] void Run() {
    Detach();
    shell_ = fork();
    if (shell_ < 0) _exit(kCannotRun);
    if (shell_ == 0) BecomeCommand();
    setpgid(shell_, shell_);

    while (shell_runs_ && ReapUnless(kLifeline)) continue;
    for (const int timer = GraceTimer(); shell_runs_ && ReapUnless(timer);) continue;
    SignalAll(SIGTERM);
    for (const int timer = GraceTimer(); has_children_ && ReapUnless(timer);) continue;
    // The children of each process that is killed become ours, and are killed in their turn.
    while (has_children_) {
      SignalAll(SIGKILL);
      if (!ReapUnless(GraceTimer())) break;
    }
    _exit(status_);
  }

 private:
  void Detach() {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, nullptr);
    signal(SIGCHLD, SIG_DFL);
    // Out of reach of the terminal's Ctrl-C, and of whoever kills the parent's group.
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    dup2(job_.input, STDIN_FILENO);
    dup2(job_.output, STDOUT_FILENO);
    dup2(job_.errors, STDERR_FILENO);
    dup2(lifeline_, kLifeline);
    // Another command would never see the end of its input while a copy of its pipe was open here.
    closefrom(kLifeline + 1);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    exits_ = signalfd(-1, &signals, SFD_CLOEXEC);
    timer_ = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
  }

  [[noreturn]] void BecomeCommand() const {
    // A script's `kill 0` must not reach the supervisor.
    setpgid(0, 0);
    close(kLifeline);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (job_.folder.empty() || chdir(job_.folder.c_str()) == 0) {
      execle("/bin/sh", "sh", "-c", job_.command.c_str(), nullptr, environment_);
    }
    _exit(kCannotRun);
  }

  int GraceTimer() const {
    // A timer that is set to zero never fires.
    const itimerspec once = {.it_value =
                                 absl::ToTimespec(std::max(job_.grace, absl::Milliseconds(1)))};
    timerfd_settime(timer_, 0, &once, nullptr);
    return timer_;
  }

  // Waits for a child to exit. Returns false if `interruption` is ready first.
  bool ReapUnless(int interruption) {
    std::array<pollfd, 2> awaited = {{{exits_, POLLIN}, {interruption, POLLIN}}};
    poll(awaited.data(), awaited.size(), -1);
    signalfd_siginfo ignored;
    if (awaited[0].revents != 0 && read(exits_, &ignored, sizeof ignored) < 0) return false;
    int status = 0;
    pid_t child = 0;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
      if (child != shell_) continue;
      shell_runs_ = false;
      status_ = ShellStatus(status);
    }
    has_children_ = child == 0;
    return awaited[1].revents == 0;
  }

  // Signals the command's group, and each child that has left it.
  void SignalAll(int number) const {
    kill(-shell_, number);
    std::array<char, 4096> text;
    const int list = open("/proc/thread-self/children", O_RDONLY);
    const ssize_t size = read(list, text.data(), text.size());
    close(list);
    pid_t child = 0;
    // Each number ends with a space.
    for (ssize_t i = 0; i < size; ++i) {
      if (text[i] == ' ' && child > 0 && getpgid(child) != shell_) kill(child, number);
      child = text[i] == ' ' ? 0 : child * 10 + (text[i] - '0');
    }
  }

  const Supervision& job_;
  char* const* environment_;
  const int lifeline_;
  int exits_ = -1;
  int timer_ = -1;
  pid_t shell_ = 0;
  bool shell_runs_ = true;
  bool has_children_ = true;
  int status_ = 128 + SIGKILL;
};

class PlainSupervisor : public Supervisor {
 public:
  absl::Status Start(const Supervision& job) override {
    DF_ASSIGN_OR_RETURN(Pipe lifeline, MakePipe());
    std::vector<std::string> variables = job.variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      if (!absl::StartsWith(*entry, "DARKFOREST_")) variables.emplace_back(*entry);
    }
    const std::vector<char*> environment = NullTerminated(variables);
    subreaper_ = fork();
    if (subreaper_ == 0) Subreaper(job, environment.data(), lifeline.reader.number()).Run();
    if (subreaper_ < 0) return absl::ErrnoToStatus(errno, "cannot start a process");
    lifeline_ = std::move(lifeline.writer);
    return absl::OkStatus();
  }

  void Dismiss() override { lifeline_.Close(); }

  std::optional<int> ExitStatus(bool wait) override {
    int status = 0;
    const pid_t exited = waitpid(subreaper_, &status, wait ? 0 : WNOHANG);
    if (exited == 0 || (exited < 0 && errno == EINTR)) return std::nullopt;
    return ShellStatus(status);
  }

 private:
  pid_t subreaper_ = 0;
  // The command is ended once this is closed, which happens however this process dies.
  Descriptor lifeline_;
};

}  // namespace

std::unique_ptr<Supervisor> MakePlainSupervisor() { return std::make_unique<PlainSupervisor>(); }

int ShellStatus(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

std::vector<char*> NullTerminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace darkforest
