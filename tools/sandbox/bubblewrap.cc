#include "tools/sandbox/bubblewrap.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <initializer_list>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "tools/pipes/descriptor.h"

namespace darkforest {
namespace {

// Distributions give this number to nobody, not even to `nobody`, as whom other services may run.
constexpr uid_t kSandboxUser = 65533;
constexpr int kOptionsDescriptor = 3;
constexpr int kFilterDescriptor = 4;

// Adds options in the form that --args reads.
void AddOptions(std::string& options, std::initializer_list<absl::string_view> words) {
  for (const absl::string_view word : words) absl::StrAppend(&options, word, std::string(1, '\0'));
}

// The system's programs, and the little of /etc that they need.
std::string SystemOptions() {
  namespace fs = std::filesystem;
  std::string options;
  std::error_code error;
  for (const char* path : {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives",
                           "/etc/ld.so.cache"}) {
    if (const fs::path target = fs::read_symlink(path, error); !error) {
      AddOptions(options, {"--symlink", target.string(), path});
    } else {
      AddOptions(options, {"--ro-bind-try", path, path});
    }
  }
  for (const fs::directory_entry& entry : fs::directory_iterator("/etc", error)) {
    const std::string path = entry.path();
    if (path.starts_with("/etc/java")) AddOptions(options, {"--ro-bind-try", path, path});
  }
  if (const char* settings = "/usr/local/etc"; fs::is_directory(settings, error)) {
    AddOptions(options, {"--tmpfs", settings, "--remount-ro", settings});
  }
  for (const char* path : {"/dev/null", "/dev/random", "/dev/urandom"}) {
    AddOptions(options, {"--dev-bind", path, path});
  }
  // This too reads as zeros, but cannot be mapped as shared memory.
  AddOptions(options, {"--dev-bind", "/dev/full", "/dev/zero"});
  AddOptions(options, {"--symlink", "/proc/self/fd", "/dev/fd", "--symlink", "fd/0", "/dev/stdin",
                       "--symlink", "fd/1", "/dev/stdout", "--symlink", "fd/2", "/dev/stderr"});
  return options;
}

std::string SandboxOptions(const SandboxRecipe& recipe, int64_t home_bytes) {
  static const std::string& system = *new std::string(SystemOptions());
  std::string options = system;
  AddOptions(options, {"--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000",
                       "--hostname", "sandbox", "--seccomp", absl::StrCat(kFilterDescriptor)});
  AddOptions(options, {"--size", absl::StrCat(home_bytes), "--tmpfs", "/home", "--dir",
                       kSandboxFolder, "--chdir", kSandboxFolder, "--dir", "/home/tmp", "--symlink",
                       "/home/tmp", "/tmp", "--symlink", "/home/tmp", "/dev/shm"});
  if (recipe.mounts_proc) AddOptions(options, {"--proc", "/proc", "--remount-ro", "/proc"});
  AddOptions(options, {"--remount-ro", "/"});
  return options;
}

// Left alone, each runtime would size its heap and its threads by the whole machine.
std::vector<std::string> SandboxEnvironment(const Supervision& job, const SandboxRecipe& recipe,
                                            const Confinement& limits) {
  const int64_t heap_mib = limits.memory_bytes * 2 / 3 >> 20;
  std::vector<std::string> variables = {
      "PATH=/usr/local/bin:/usr/bin:/bin:/usr/local/go/bin", "HOME=/tmp", "USER=bot",
      "LANG=C.UTF-8", absl::StrCat("PYTHONPATH=", kSandboxPackage), "OMP_NUM_THREADS=1",
      "OPENBLAS_NUM_THREADS=1", "GOMAXPROCS=1", absl::StrCat("GOMEMLIMIT=", heap_mib, "MiB"),
      absl::StrCat("NODE_OPTIONS=--v8-pool-size=1 --max-old-space-size=", heap_mib),
      // Java's second compiler can take several ticks' time over one method.
      absl::StrCat("JAVA_TOOL_OPTIONS=-XX:ActiveProcessorCount=1 -XX:TieredStopAtLevel=1 "
                   "-XX:-UsePerfData -Xms8m -Xmx",
                   heap_mib, "m")};
  if (std::error_code error; !recipe.mounts_proc) {
    // Java finds its libraries from /proc/self/exe, or else from this.
    const std::filesystem::path java = std::filesystem::canonical("/usr/bin/java", error);
    if (!error) variables.push_back("LD_ORIGIN_PATH=" + java.parent_path().string());
  }
  variables.insert(variables.end(), job.variables.begin(), job.variables.end());
  return variables;
}

// `descriptors` become its 0, 1, 2 and so on, and it gets no others.
absl::StatusOr<pid_t> SpawnWith(const std::vector<std::string>& arguments,
                                const std::vector<std::string>& environment,
                                std::initializer_list<int> descriptors) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  std::vector<Descriptor> copies;
  for (const int descriptor : descriptors) {
    // A copy with a high number cannot be overwritten before its turn.
    copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, descriptors.size()));
    posix_spawn_file_actions_adddup2(&files, copies.back().number(), copies.size() - 1);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, descriptors.size());
  posix_spawn_file_actions_addchdir_np(&files, "/");

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  // In a group of its own, its `kill 0` cannot reach us, nor our terminal's Ctrl-C reach it.
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error =
      copies.back().open()
          ? posix_spawnp(&child, arguments.front().c_str(), &files, &attributes,
                         NullTerminated(arguments).data(), NullTerminated(environment).data())
          : EMFILE;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) return absl::ErrnoToStatus(error, "cannot run " + arguments.front());
  return child;
}

}  // namespace

absl::Status DropRootOnThisThread() {
  if (getuid() != 0 && geteuid() != 0) return absl::OkStatus();
  // The C library's functions would change every thread.
  if (syscall(SYS_setgroups, 0, nullptr) == 0 &&
      syscall(SYS_setresgid, kSandboxUser, kSandboxUser, kSandboxUser) == 0 &&
      syscall(SYS_setresuid, kSandboxUser, kSandboxUser, kSandboxUser) == 0) {
    return absl::OkStatus();
  }
  return absl::ErrnoToStatus(errno, absl::StrCat("cannot change from root to user ", kSandboxUser));
}

absl::StatusOr<pid_t> StartTracedBubblewrap(const Supervision& job, const SandboxRecipe& recipe,
                                            const Confinement& limits, int64_t file_bytes) {
  const std::string& program = recipe.syscall_filter;
  const Descriptor filter(memfd_create("filter", MFD_CLOEXEC));
  std::array<int, 2> ends;
  if (pwrite(filter.number(), program.data(), program.size(), 0) != std::ssize(program) ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot prepare a sandbox");
  }
  const Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  DF_ASSIGN_OR_RETURN(
      const pid_t bubblewrap,
      SpawnWith({"bwrap", "--args", absl::StrCat(kOptionsDescriptor), "/bin/sh", "-c", job.command},
                SandboxEnvironment(job, recipe, limits),
                {job.input, job.output, job.errors, theirs.number(), filter.number()}));

  // It waits for its options, so it starts nothing before it is traced. Should this process die
  // first, it gets none, and then has no shell to run.
  const std::string options = SandboxOptions(recipe, file_bytes + limits.scratch_bytes);
  constexpr intptr_t kTracing = PTRACE_O_EXITKILL | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
                                PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEVFORKDONE;
  if (ptrace(PTRACE_SEIZE, bubblewrap, nullptr, kTracing) == 0 &&
      send(ours.number(), options.data(), options.size(), MSG_NOSIGNAL) == std::ssize(options) &&
      shutdown(ours.number(), SHUT_WR) == 0) {
    return bubblewrap;
  }
  const int error = errno;
  kill(bubblewrap, SIGKILL);
  waitpid(bubblewrap, nullptr, 0);
  return absl::ErrnoToStatus(error, "cannot trace bwrap");
}

}  // namespace darkforest
