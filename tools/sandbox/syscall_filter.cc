#include "tools/sandbox/syscall_filter.h"

#include <fcntl.h>
#include <linux/close_range.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <initializer_list>
#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/system/files.h"
#include "tools/pipes/descriptor.h"

namespace darkforest {
namespace {

// Some that are missing would hold memory that no process is seen to have: memfd_create, System V's
// and POSIX's shared objects, inotify, splice, and sendmsg, which can park descriptors in a socket.
// So is clone3, whose flags a filter cannot read.
constexpr absl::string_view kAllowedCalls =
    // Files.
    "access chdir chmod chown close copy_file_range creat dup dup2 dup3 faccessat faccessat2 "
    "fallocate fchdir fchmod fchmodat fchown fchownat flock fstat fstatfs ftruncate getcwd "
    "getdents getdents64 lchown link linkat lseek lstat mkdir mkdirat mknod mknodat newfstatat "
    "open openat pread64 preadv preadv2 pwrite64 pwritev pwritev2 read readlink readlinkat readv "
    "rename renameat renameat2 rmdir stat statfs statx symlink symlinkat truncate umask unlink "
    "unlinkat utime utimensat utimes write writev "
    // Talk among its own processes.
    "epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_pwait2 epoll_wait eventfd eventfd2 "
    "futex getpeername getsockname getsockopt pipe pipe2 poll ppoll pselect6 recvfrom recvmsg "
    "select sendto shutdown "
    // Memory.
    "brk madvise membarrier mincore mprotect mremap msync munmap "
    // Processes.
    "arch_prctl execve execveat exit exit_group fork getpgid getpgrp getpid getppid getpriority "
    "getrlimit getrusage getsid gettid prlimit64 rseq sched_get_priority_max "
    "sched_get_priority_min sched_getaffinity sched_getparam sched_getscheduler set_robust_list "
    "set_tid_address setpgid setrlimit setsid vfork wait4 waitid "
    // Signals.
    "kill pause restart_syscall rt_sigaction rt_sigpending rt_sigprocmask rt_sigreturn "
    "rt_sigsuspend rt_sigtimedwait sigaltstack signalfd signalfd4 tgkill tkill "
    // Time.
    "alarm clock_getres clock_gettime clock_nanosleep getitimer gettimeofday nanosleep setitimer "
    "time timer_create timer_delete timer_getoverrun timer_gettime timer_settime timerfd_create "
    "timerfd_gettime timerfd_settime times "
    // Who and where it is. A sandbox has only one user, but GNU Make sets it.
    "capget getcpu getegid geteuid getgid getgroups getrandom getresgid getresuid getuid setgid "
    "setresgid setresuid setuid sysinfo uname";

// These succeed and do nothing. A bot that kept yielding would stall its match on a busy machine
// without being charged, the next three could wait on a disk, and the last could grow a buffer.
constexpr absl::string_view kIgnoredCalls = "sched_yield fadvise64 fdatasync fsync setsockopt";

// EPERM explains these better. A bot with a lower priority would seem starved.
constexpr absl::string_view kRefusedCalls =
    "socket ptrace sched_setaffinity sched_setattr sched_setparam sched_setscheduler setpriority";

scmp_arg_cmp ArgumentBits(unsigned argument, uint64_t mask, uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

class SyscallFilter {
 public:
  void Add(uint32_t action, absl::string_view names,
           std::initializer_list<scmp_arg_cmp> conditions = {}) {
    for (const absl::string_view name : absl::StrSplit(names, ' ')) {
      const int call = seccomp_syscall_resolve_name(std::string(name).c_str());
      // One that this kind of processor lacks has a negative number.
      if (call < 0) continue;
      Note(seccomp_rule_add_array(rules_.get(), action, call, conditions.size(),
                                  conditions.begin()));
    }
  }

  void AllowIf(absl::string_view name, scmp_arg_cmp condition) {
    Add(SCMP_ACT_ALLOW, name, {condition});
  }

  absl::StatusOr<std::string> Compile() {
    const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
    // A tree, rather than a list.
    seccomp_attr_set(rules_.get(), SCMP_FLTATR_CTL_OPTIMIZE, 2);
    Note(seccomp_attr_set(rules_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS)));
    Note(seccomp_export_bpf(rules_.get(), file.number()));
    if (error_ != 0) return absl::ErrnoToStatus(error_, "cannot make a seccomp filter");
    return ReadFile(absl::StrCat("/proc/self/fd/", file.number()));
  }

 private:
  void Note(int result) {
    if (result < 0) error_ = -result;
  }

  std::unique_ptr<void, void (*)(void*)> rules_{seccomp_init(SCMP_ACT_ERRNO(ENOSYS)),
                                                seccomp_release};
  int error_ = 0;
};

}  // namespace

absl::StatusOr<std::string> CompileSyscallFilter() {
  SyscallFilter filter;
  filter.Add(SCMP_ACT_ALLOW, kAllowedCalls);
  filter.Add(SCMP_ACT_ERRNO(0), kIgnoredCalls);
  filter.Add(SCMP_ACT_ERRNO(EPERM), kRefusedCalls);

  // No child gets a namespace or escapes its tracer, and a process has only one table of files.
  constexpr uint64_t kEscapes = CLONE_NEWCGROUP | CLONE_NEWIPC | CLONE_NEWNET | CLONE_NEWNS |
                                CLONE_NEWPID | CLONE_NEWUSER | CLONE_NEWUTS | CLONE_UNTRACED;
  constexpr uint64_t kThread = CLONE_THREAD | CLONE_FILES;
  filter.AllowIf("clone", ArgumentBits(0, kEscapes | CLONE_THREAD, 0));
  filter.AllowIf("clone", ArgumentBits(0, kEscapes | kThread, kThread));
  filter.AllowIf("close_range", ArgumentBits(2, CLOSE_RANGE_UNSHARE, 0));

  // Shared memory with no file stays allocated after its pages are unmapped, where nobody sees it.
  filter.AllowIf("mmap", ArgumentBits(3, MAP_HUGETLB | MAP_ANONYMOUS, 0));
  filter.AllowIf("mmap", ArgumentBits(3, MAP_HUGETLB | MAP_SHARED, 0));
  filter.AllowIf("fcntl", {1, SCMP_CMP_LT, F_SETPIPE_SZ});
  filter.AllowIf("socketpair", {0, SCMP_CMP_EQ, AF_UNIX});
  for (const uint64_t request : {FIOCLEX, FIONBIO, FIONCLEX, FIONREAD, TCGETS, TIOCGWINSZ}) {
    filter.AllowIf("ioctl", {1, SCMP_CMP_EQ, request});
  }
  for (const uint64_t option : {PR_GET_NAME, PR_SET_NAME, PR_SET_PDEATHSIG}) {
    filter.AllowIf("prctl", {0, SCMP_CMP_EQ, option});
  }
  return filter.Compile();
}

}  // namespace darkforest
