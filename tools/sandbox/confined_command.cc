#include "tools/sandbox/confined_command.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/bot_files.h"
#include "tools/sandbox/process_usage.h"
#include "tools/sandbox/sandbox_files.h"

namespace darkforest {
namespace {

// Taking memory takes CPU time, so a command is weighed again only once it has used this much.
constexpr absl::Duration kCpuBetweenWeighings = absl::Milliseconds(4);
constexpr int kDiskWaitsPerSleep = 10;
// How far a command's priority is below ours, so that many that spin cannot starve the runner.
constexpr int kNiceness = 5;
// Every thread and process that this thread traces, and no other thread's children.
constexpr int kOwnTracees = __WALL | __WNOTHREAD;

bool IsStopSignal(int signal) {
  return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

// Set on bubblewrap itself, the limits on tasks and signals would be shared by all sandboxes.
absl::Status LimitResources(pid_t process, const Confinement& limits) {
  // The last bounds the memory of a process while nobody weighs it, as when this one is suspended.
  const std::array<std::pair<decltype(RLIMIT_CORE), rlim_t>, 5> ceilings = {
      {{RLIMIT_NPROC, limits.tasks},
       {RLIMIT_NOFILE, limits.open_files},
       {RLIMIT_SIGPENDING, 256},
       // Unlike 0, this also keeps a core dump from the system's crash handler.
       {RLIMIT_CORE, 1},
       {RLIMIT_DATA, 2 * limits.memory_bytes + (int64_t{2} << 30)}}};
  for (const auto& [resource, ceiling] : ceilings) {
    rlimit limit = {};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, ceiling);
    if (prlimit(process, resource, &limit, nullptr) != 0) {
      return absl::ErrnoToStatus(errno, "cannot limit a sandbox");
    }
  }
  setpriority(PRIO_PROCESS, process, getpriority(PRIO_PROCESS, 0) + kNiceness);
  // If the machine runs out of memory, the kernel should kill a bot first.
  std::ofstream(absl::StrCat("/proc/", process, "/oom_score_adj")) << 1000;
  return absl::OkStatus();
}

}  // namespace

ConfinedCommand::ConfinedCommand(const SandboxRecipe& recipe,
                                 std::shared_ptr<const v1::BotFiles> files,
                                 const Confinement& limits)
    : recipe_(recipe),
      files_(std::move(files)),
      limits_(limits),
      alarm_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

ConfinedCommand::~ConfinedCommand() {
  ConfinedCommand::Dismiss();
  if (tracer_.joinable()) tracer_.join();
}

absl::Status ConfinedCommand::Start(const Supervision& job) {
  Supervision copy = job;
  std::vector<Descriptor> pipes;
  for (int* end : {&copy.input, &copy.output, &copy.errors}) {
    *end = pipes.emplace_back(fcntl(*end, F_DUPFD_CLOEXEC, 0)).number();
    // Another user could not otherwise open it again, as /dev/stderr.
    if (!alarm_.open() || *end < 0 || fchmod(*end, 0666) != 0) {
      return absl::ErrnoToStatus(errno, "cannot start a sandbox");
    }
  }
  try {
    tracer_ = std::thread([this, copy = std::move(copy), pipes = std::move(pipes)]() mutable {
      const absl::Status traced = Trace(copy);
      const std::lock_guard lock(mutex_);
      start_status_.Update(traced);
      if (!running_) start_status_.Update(absl::InternalError("bwrap failed"));
      ended_ = true;
      pipes.clear();
      changed_.notify_all();
    });
  } catch (const std::system_error& error) {
    return absl::ErrnoToStatus(error.code().value(), "cannot start a thread");
  }
  return absl::OkStatus();
}

absl::Status ConfinedCommand::Trace(const Supervision& job) {
  int64_t file_bytes = RoomFor(recipe_.python_package.size());
  for (const v1::BotFile& file : files_->files()) file_bytes += RoomFor(file.contents().size());
  DF_RETURN_IF_ERROR(DropRootOnThisThread());
  DF_ASSIGN_OR_RETURN(const pid_t bubblewrap,
                      StartTracedBubblewrap(job, recipe_, limits_, file_bytes));
  {
    const std::lock_guard lock(mutex_);
    helpers_.push_back(bubblewrap_ = bubblewrap);
    if (dismissed_) KillAll();
  }
  while (true) {
    // This only looks, since a process's clock is gone once it is reaped.
    siginfo_t event = {};
    if (waitid(P_ALL, 0, &event, WEXITED | WSTOPPED | WNOWAIT | kOwnTracees) != 0) {
      if (errno == EINTR) continue;
      return absl::OkStatus();
    }
    const pid_t thread = event.si_pid;
    if (event.si_code != CLD_TRAPPED && event.si_code != CLD_STOPPED) {
      OnExit(thread);
    } else if (waitid(P_PID, thread, &event, WSTOPPED | WNOHANG | kOwnTracees) == 0 &&
               event.si_pid == thread) {
      OnStop(thread, event.si_status);
    }
  }
}

void ConfinedCommand::OnStop(pid_t thread, int code) {
  const int event = code >> 8;
  // The first program that bubblewrap's children run is the command's shell. Only this thread
  // changes `running_` and `bubblewrap_`.
  const bool begins = event == PTRACE_EVENT_EXEC && !running_ && thread != bubblewrap_;
  const absl::Status furnished = begins ? Furnish(thread) : absl::OkStatus();

  std::unique_lock lock(mutex_);
  start_status_.Update(furnished);
  if (begins) {
    running_ = true;
    std::erase(helpers_, thread);
  }
  // A thread's next stop after a vfork comes when that has returned.
  std::erase(in_vfork_, thread);
  if (event == PTRACE_EVENT_VFORK) in_vfork_.push_back(thread);
  // Each new thread or process stops before it runs anything.
  if (std::ranges::count(helpers_, thread) + std::ranges::count(processes_, thread) == 0 &&
      CpuTimeOf(thread)) {
    (running_ ? processes_ : helpers_).push_back(thread);
  }
  if (frozen_ && !dismissed_) {
    // A thread that has stopped for its tracer stays so, whatever signals it has arranged to get.
    for (const pid_t process : processes_) {
      for (const pid_t each : ThreadsOf(process)) ptrace(PTRACE_INTERRUPT, each, nullptr, nullptr);
    }
    changed_.wait(lock, [&] { return !frozen_ || dismissed_; });
  }
  if (dismissed_ || !furnished.ok()) return KillAll();
  // Signals are passed on, but for those that would stop it where it seemed to be waiting for us.
  const intptr_t signal = event != 0 || IsStopSignal(code) ? 0 : code;
  lock.unlock();
  ptrace(PTRACE_CONT, thread, nullptr, signal);
}

void ConfinedCommand::OnExit(pid_t thread) {
  std::unique_lock lock(mutex_);
  std::erase(in_vfork_, thread);
  if (std::erase(helpers_, thread) == 0) {
    cpu_of_the_dead_ += CpuTimeOf(thread).value_or(absl::ZeroDuration());
    std::erase(processes_, thread);
  }
  const bool last = thread == bubblewrap_;
  if (last) {
    bubblewrap_ = 0;
    KillAll();
  }
  lock.unlock();
  int status = 0;
  waitpid(thread, &status, kOwnTracees);
  // It is read only after `ended_` is set.
  if (last) exit_status_ = ShellStatus(status);
}

// The files are written straight into the sandbox's memory, so none is ever left on a disk.
absl::Status ConfinedCommand::Furnish(pid_t shell) {
  const std::string root = absl::StrCat("/proc/", shell, "/root");
  const std::string folder = absl::StrCat(root, kSandboxFolder, "/");
  folder_ = Descriptor(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!folder_.open()) return absl::ErrnoToStatus(errno, "cannot open a sandbox's folder");
  for (const v1::BotFile& file : files_->files()) {
    DF_RETURN_IF_ERROR(CheckBotPath(file.path()));
    DF_RETURN_IF_ERROR(PlaceFile(folder + file.path(), file.contents()));
  }
  if (!recipe_.python_package.empty()) {
    DF_RETURN_IF_ERROR(PlaceFile(absl::StrCat(root, kSandboxPackage), recipe_.python_package));
  }
  furnished_bytes_ = MemoryOfFileSystem(folder_.number());
  return LimitResources(shell, limits_);
}

void ConfinedCommand::KillAll() {
  dismissed_ = true;
  for (const pid_t process : processes_) kill(process, SIGKILL);
  for (const pid_t process : helpers_) kill(process, SIGKILL);
  changed_.notify_all();
}

void ConfinedCommand::Dismiss() {
  const std::lock_guard lock(mutex_);
  KillAll();
}

std::optional<int> ConfinedCommand::ExitStatus(bool wait) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return ended_ || !wait; });
  return ended_ ? std::optional(exit_status_) : std::nullopt;
}

absl::Duration ConfinedCommand::Measure() {
  // The lock keeps new threads and processes from running, so none can hide by handing over.
  const std::lock_guard lock(mutex_);
  absl::Duration cpu = cpu_of_the_dead_;
  for (const pid_t process : processes_) cpu += CpuTimeOf(process).value_or(absl::ZeroDuration());
  if (!running_ || dismissed_) return cpu;
  Breach breach = cpu > cpu_limit_ ? Breach::kCpu : Breach::kNone;
  if (cpu - weighed_at_cpu_ >= kCpuBetweenWeighings) {
    weighed_at_cpu_ = cpu;
    memory_bytes_ = MemoryOf(processes_, limits_.open_files) + MemoryOfFileSystem(folder_.number());
    if (memory_bytes_ - furnished_bytes_ > limits_.memory_bytes) breach = Breach::kMemory;
  }
  if (breach != Breach::kNone) {
    breach_ = breach;
    KillAll();
  }
  return cpu;
}

void ConfinedCommand::LimitCpu(absl::Duration total) {
  const std::lock_guard lock(mutex_);
  cpu_limit_ = total;
}

void ConfinedCommand::SetFrozen(bool frozen) {
  const std::lock_guard lock(mutex_);
  frozen_ = frozen;
  // This only wakes the tracer, which drops it.
  if (frozen && bubblewrap_ != 0) kill(bubblewrap_, SIGSTOP);
  changed_.notify_all();
}

void ConfinedCommand::RingAlarm() {
  if (!alarm_rang_.exchange(true)) eventfd_write(alarm(), 1);
}

bool ConfinedCommand::TakeAlarm() {
  eventfd_t ignored = 0;
  return alarm_rang_ && eventfd_read(alarm(), &ignored) == 0 && alarm_rang_.exchange(false);
}

bool ConfinedCommand::Asleep() {
  const std::lock_guard lock(mutex_);
  if (dismissed_ || processes_.empty()) return false;
  bool waits_for_disk = false;
  for (const pid_t process : processes_) {
    const Activity activity = ActivityOf(process, in_vfork_);
    if (activity == Activity::kWantsToRun) return false;
    waits_for_disk |= activity == Activity::kWaitsForDisk;
  }
  return !waits_for_disk || ++disk_waits_ % kDiskWaitsPerSleep == 0;
}

void ConfinedCommand::OnPatrol() {
  {
    const std::lock_guard lock(mutex_);
    if (!running_ || frozen_ || dismissed_) return;
  }
  Measure();
  int patrols = patrols_awaited_;
  // The first patrol may have come at once, so it is the third that is a whole sample later.
  if (patrols >= 0 && patrols_awaited_.compare_exchange_strong(patrols, patrols + 1) &&
      patrols > 0 && patrols % 2 == 0) {
    RingAlarm();
  }
}

absl::Status ConfinedCommand::start_status() const {
  const std::lock_guard lock(mutex_);
  return start_status_;
}

absl::StatusOr<v1::BotFiles> ConfinedCommand::CollectFiles() const {
  return CollectBuiltFiles(folder_.number());
}

}  // namespace darkforest
