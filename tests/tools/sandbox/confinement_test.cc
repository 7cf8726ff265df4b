// What a program in a sandbox can see and take. Each bounds itself, in case its guard fails.

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstdlib>
#include <stop_token>
#include <thread>

#include "absl/time/clock.h"
#include "common/game/limits.h"
#include "gmock/gmock.h"
#include "tests/support/status_matchers.h"
#include "tests/tools/sandbox/test_sandbox.h"
#include "tools/sandbox/build.h"

namespace darkforest {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr BuildLimits kSmallLimits = {
    .confinement = {.memory_bytes = 48 << 20, .scratch_bytes = 4 << 20, .tasks = 16}};

BuildResult RunShell(const std::string& command, const BuildLimits& limits = kSmallLimits) {
  return RunBuildCommand(TestSandbox(), command, {}, limits).value();
}

BuildResult RunPython(const std::string& script, const BuildLimits& limits = kSmallLimits) {
  const std::string start = R"(
import ctypes, errno, mmap, os, socket, sys, threading, time
libc = ctypes.CDLL(None, use_errno=True)
def attempt(action):
    try:
        if action() == -1:
            raise OSError(ctypes.get_errno(), "")
        print("done")
    except OSError as error:
        print(errno.errorcode[error.errno])
)";
  return RunBuildCommand(TestSandbox(), "python3 try.py", FilesOf({{"try.py", start + script}}),
                         limits)
      .value();
}

TEST(Confinement, CannotReachALoopbackServer) {
  const Descriptor server(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(server.number(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(server.number(), 1), 0);
  getsockname(server.number(), reinterpret_cast<sockaddr*>(&address), &size);
  EXPECT_EQ(RunPython(absl::StrCat("attempt(lambda: socket.create_connection(('127.0.0.1', ",
                                   ntohs(address.sin_port), "), 1))"))
                .output,
            "EPERM\n");
  pollfd caller = {server.number(), POLLIN};
  EXPECT_EQ(poll(&caller, 1, 0), 0);
}

TEST(Confinement, SeesNoFileVariableOrDescriptorOfOurs) {
  const std::string path = testing::TempDir() + NewMark();
  std::ofstream(path) << "secret";
  const Descriptor inheritable(open(path.c_str(), O_RDONLY));
  setenv("TEST_SECRET", "secret", 1);
  const BuildResult result = RunShell(absl::StrCat(
      "cat ", path, " 2>/dev/null; env | grep secret; echo $(ls /proc/self/fd) $(ls /home); ",
      "ls /etc | grep -v '^java'"));
  std::filesystem::remove(path);
  EXPECT_EQ(result.output, "0 1 2 3 bot darkforest.zip tmp\nalternatives\nld.so.cache\n");
}

TEST(Confinement, SeesOnlyItsOwnProcessesAndIsNotRoot) {
  EXPECT_EQ(RunShell("echo /proc/[0-9]*").output, "/proc/1 /proc/2\n");
  // The middle number is the user outside.
  EXPECT_EQ(RunShell("read inside outside count </proc/self/uid_map; echo $outside").output,
            absl::StrCat(getuid() == 0 ? 65533 : getuid(), "\n"));
  EXPECT_EQ(RunShell("grep CapEff /proc/self/status").output, "CapEff:    0000000000000000\n");
}

TEST(Confinement, WritesOnlyToItsFolderAndScratchSpace) {
  EXPECT_EQ(RunShell("for place in / /dev /etc /usr /proc/self . /tmp /dev/shm; do "
                     "test -w $place && echo $place; done; echo said >/dev/stderr")
                .output,
            ".\n/tmp\n/dev/shm\nsaid\n");
  EXPECT_THAT(RunShell("head -c 5000000 /dev/zero >/tmp/big").output, HasSubstr("No space left"));
}

TEST(Confinement, RefusesCallsThatWouldEscapeItsLimits) {
  EXPECT_EQ(RunPython(R"(
import fcntl
attempt(lambda: libc.unshare(0x10000000))
attempt(lambda: os.memfd_create("hoard"))
attempt(lambda: libc.shmget(0, 4096, 0o600))
attempt(lambda: mmap.mmap(-1, 4096))
attempt(lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 1 << 20))
attempt(lambda: socket.socketpair()[0].sendmsg([b"x"]))
attempt(lambda: mmap.mmap(os.open("/dev/zero", os.O_RDWR), 4096))
attempt(lambda: os.setpriority(os.PRIO_PROCESS, 0, 19))
attempt(lambda: libc.ptrace(0, 0, 0, 0))
)")
                .output,
            "ENOSYS\nENOSYS\nENOSYS\nENOSYS\nENOSYS\nENOSYS\nENODEV\nEPERM\nEPERM\n");
}

TEST(Confinement, LimitsProcessesAndThreads) {
  const BuildResult result = RunPython(R"(
started = 0
try:
    for started in range(40):
        if started % 2:
            threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        else:
            os.posix_spawn("/bin/sleep", ["sleep", "60"], {})
except (OSError, RuntimeError):
    print(10 < started < 16)
)");
  EXPECT_EQ(result.output, "True\n");
}

TEST(Confinement, CountsMemoryWhereverItIs) {
  // Each then works for a while, and is weighed meanwhile.
  const std::string work = "\nwhile time.thread_time() < 10: pass";
  for (const std::string hoard :
       {"held = b'x' * (60 << 20)", "os.fork(); os.fork(); held = b'x' * (15 << 20)",
        "for name in range(50_000): os.mknod(f'/tmp/{name}')",
        "os.fork(); pairs = [socket.socketpair() for _ in range(50)]",
        R"(
def hoard():
    while "zombie" not in open("/proc/self/status").read(): time.sleep(0.01)
    held = b'x' * (60 << 20)
    while time.thread_time() < 10: pass
threading.Thread(target=hoard).start()
libc.syscall({"x86_64": 60, "aarch64": 93}[os.uname().machine], 0))"}) {
    EXPECT_EQ(RunPython(hoard + work).failure, "Its build used more than 48MiB of memory.")
        << hoard;
  }
  EXPECT_EQ(RunPython("held = b'x' * (24 << 20)\nwhile time.thread_time() < 0.2: pass").failure,
            "");
}

TEST(Confinement, LimitsABuildsTimeAndOutput) {
  EXPECT_EQ(
      RunPython("while time.thread_time() < 10: pass", {.cpu = absl::Milliseconds(100)}).failure,
      "Its build used more than 100ms of CPU time.");
  EXPECT_EQ(RunShell("sleep 60", {.sleep = absl::Milliseconds(100)}).failure,
            "Its build waited for more than 100ms without working.");
  const BuildResult loud = RunShell("head -c 20000000 /dev/zero");
  EXPECT_EQ(loud.failure, "Its build printed more than 8MiB.");
  EXPECT_LE(loud.output.size(), limits::kBotOutputBytes);
}

TEST(Confinement, KeepsOnlyPlainFilesOfABuild) {
  const std::string path = testing::TempDir() + NewMark();
  std::ofstream(path) << "secret";
  EXPECT_THAT(RunShell("ln -s " + path + " loot").failure, HasSubstr("\"loot\" is a link"));
  EXPECT_THAT(RunShell("ln -s " + testing::TempDir() + " all").failure, HasSubstr("is a link"));
  EXPECT_THAT(
      RunShell("mv /home/bot /home/old; ln -s " + testing::TempDir() + " /home/bot").files.files(),
      IsEmpty());
  std::filesystem::remove(path);
  EXPECT_THAT(RunShell("mkfifo wait").failure, HasSubstr("\"wait\" is not a plain file"));
  EXPECT_THAT(RunShell("truncate -s 1T holes").failure,
              HasSubstr("\"holes\" takes the folder over"));
  EXPECT_THAT(RunShell("seq 5001 | xargs mkdir").failure, HasSubstr("more than 5000 files"));
  EXPECT_THAT(RunShell("touch \"$(printf 'a\\033')\"").failure, HasSubstr("has a character"));

  const v1::BotFiles kept = RunShell("mkdir lib; echo made >lib/file; touch /tmp/other").files;
  ASSERT_EQ(kept.files_size(), 1);
  EXPECT_EQ(kept.files(0).path(), "lib/file");
  EXPECT_EQ(kept.files(0).contents(), "made\n");
}

TEST(Confinement, LeavesNoProcessWhenItEndsOrIsCancelled) {
  const std::string mark = NewMark();
  EXPECT_EQ(RunShell("setsid sh -c 'sleep 60; : " + mark + "' & sleep 0.05").failure, "");
  EXPECT_THAT(ProcessesMarked(mark), IsEmpty());

  std::jthread build([&](const std::stop_token& stop) {
    EXPECT_TRUE(absl::IsCancelled(
        RunBuildCommand(TestSandbox(), "sleep 60; : " + mark, {}, {}, stop).status()));
  });
  while (ProcessesMarked(mark).empty()) absl::SleepFor(absl::Milliseconds(10));
  build = {};
  EXPECT_THAT(ProcessesMarked(mark), IsEmpty());
}

}  // namespace
}  // namespace darkforest
