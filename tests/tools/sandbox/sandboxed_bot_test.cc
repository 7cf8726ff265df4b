#include "tools/sandbox/sandboxed_bot.h"

#include <poll.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <thread>

#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/settings.h"
#include "gmock/gmock.h"
#include "tests/tools/sandbox/test_sandbox.h"
#include "tools/sandbox/process_usage.h"

namespace darkforest {
namespace {

using testing::HasSubstr;

// `each_view` is run before the answer, and may change `chain`.
constexpr absl::string_view kJudgedBot = R"(
import os, signal, sys, threading, time
def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass
matches = 0
for line in sys.stdin:
    kind, *fields = line.split()
    matches += kind == "match"
    if kind == "end" and fields[0] == "13": sys.exit(1)
    if kind != "view": continue
    tick, chain = int(fields[0]), "w"
    each_view
    print(tick, chain, flush=True)
)";

class SandboxedBotTest : public testing::Test {
 protected:
  ~SandboxedBotTest() override { unlink(vmstat_.c_str()); }

  void Start(const std::string& each_view, uint32_t tick_cpu_ms = 50) {
    v1::SubmissionSettings limits = LimitsOnBots({});
    limits.set_tick_cpu_ms(tick_cpu_ms);
    limits.set_memory_bytes(48 << 20);
    const std::string body = absl::StrReplaceAll(each_view, {{"\n", "\n    "}});
    auto files = std::make_shared<v1::BotFiles>(
        FilesOf({{"bot.toml", absl::StrCat("run = 'python3 bot.py ", mark_, "'")},
                 {"bot.py", absl::StrReplaceAll(kJudgedBot, {{"each_view", body}})},
                 {"data", data_}}));
    bot_ = SandboxedBot::Start(TestSandbox(), files, {.limits = limits, .vmstat = vmstat_}).value();
    Begin();
  }

  void Begin() {
    bot_->BeginMatch(settings_, 2);
    tick_ = 0;
  }

  View NextView() { return {.tick = TickNumber(tick_++), .hp = 1, .center = "EG"}; }

  // A letter for each tick: answered, over time, invalid, crashed, hung or not started.
  std::string Play(int ticks) {
    std::string outcomes;
    for (int i = 0; i < ticks; ++i) {
      bot_->Show(NextView());
      last_ = *bot_->Await();
      outcomes += "aoichn"[static_cast<int>(last_.outcome)];
    }
    return outcomes;
  }

  v1::BotLog End(uint32_t points = 0) { return bot_->EndMatch(points, {}); }

  // Waits, without polling the bot.
  void AwaitNoProcess() const {
    while (!ProcessesMarked(mark_).empty()) absl::SleepFor(absl::Milliseconds(10));
  }

  const std::string mark_ = NewMark();
  // It stands in for the kernel's counts.
  const std::string vmstat_ = testing::TempDir() + mark_;
  std::string data_;
  v1::MatchSettings settings_ = CompleteMatchSettings({}, 2).value();
  std::unique_ptr<SandboxedBot> bot_;
  uint32_t tick_ = 0;
  JudgedTurn last_;
};

TEST_F(SandboxedBotTest, PlaysAndKeepsALog) {
  Start("print('saw', tick, file=sys.stderr)\nchain = ['w', 'x', 'x', ''][tick]");
  EXPECT_EQ(Play(4), "aiia");
  EXPECT_EQ(last_.chain.ToText(), "tr");
  EXPECT_GT(bot_->memory_bytes(), 1 << 20);
  const v1::BotLog log = End();
  EXPECT_EQ(log.output(), "saw 0\nsaw 1\nsaw 2\nsaw 3\n");
  EXPECT_EQ(log.ticks(), 4U);
  ASSERT_EQ(log.lost_size(), 1);
  EXPECT_EQ(log.lost(0).first(), 1U);
  EXPECT_EQ(log.lost(0).last(), 2U);
  EXPECT_THAT(log.lost(0).reason(), HasSubstr("It gave the chain \"x\": "));
}

TEST_F(SandboxedBotTest, TakesSettingsThatAreLongerThanAPipe) {
  settings_.set_map(std::string(200'000, 'G'));
  Start("pass");
  EXPECT_EQ(Play(2), "aa");
}

TEST_F(SandboxedBotTest, LosesOnlyTheTickThatItWasSlowIn) {
  Start("if tick in (0, 2): spin(0.12)");
  EXPECT_EQ(Play(4), "aaoa");
  const v1::BotLog log = End();
  EXPECT_GE(log.slowest_tick_us(), 120'000U);
  EXPECT_EQ(log.lost(0).reason(), "It used more than 50ms of CPU time.");
}

TEST_F(SandboxedBotTest, IsChargedForChildrenThatNobodyWaitsFor) {
  Start(R"(signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(10 * (tick == 1)):
    reader, writer = os.pipe()
    if os.fork() == 0:
        spin(0.008)
        os._exit(0)
    os.close(writer)
    os.read(reader, 1))");
  EXPECT_EQ(Play(3), "aoa");
}

TEST_F(SandboxedBotTest, IsChargedForWorkBetweenTurns) {
  Start(R"(if tick == 1:
    print(tick, chain, flush=True)
    sys.stdin.readline()
    spin(0.08)
    print(2, "w", flush=True)
    continue)");
  EXPECT_EQ(Play(2), "aa");
  // This sets it to work, and it has its answer ready before the view comes.
  bot_->process().Write("go\n");
  pollfd answer = {bot_->process().output(), POLLIN};
  poll(&answer, 1, -1);
  EXPECT_EQ(Play(1), "o");
}

TEST_F(SandboxedBotTest, LosesTheRestOfItsMatchToACrashAndThenStartsAfresh) {
  Start("print('match', matches, file=sys.stderr)\nif tick == 1: sys.exit(3)");
  EXPECT_EQ(Play(4), "accc");
  const v1::BotLog log = End();
  ASSERT_EQ(log.lost_size(), 1);
  EXPECT_EQ(log.lost(0).last(), 3U);
  EXPECT_EQ(log.lost(0).reason(), "It exited with status 3.");
  EXPECT_FALSE(bot_->warm());
  Begin();
  EXPECT_EQ(Play(1), "a");
  EXPECT_EQ(End().output(), "match 1\n");
}

TEST_F(SandboxedBotTest, LosesNothingOfANewMatchByExitingOverTheLast) {
  Start("pass");
  EXPECT_EQ(Play(1), "a");
  End(/*points=*/13);
  Begin();
  EXPECT_EQ(Play(2), "aa");
}

TEST_F(SandboxedBotTest, HangsBySpinning) {
  Start("if tick == 1: spin(10)", /*tick_cpu_ms=*/10);
  EXPECT_EQ(Play(3), "ahh");
  EXPECT_THAT(last_.why, HasSubstr("more than 1s of CPU time beyond"));
}

TEST_F(SandboxedBotTest, HangsByManyNaps) {
  Start("time.sleep(0.4)", /*tick_cpu_ms=*/10);
  for (int i = 0; i < 100 && !last_.out(); ++i) Play(1);
  EXPECT_GT(tick_, 2U);
  EXPECT_THAT(last_.why, HasSubstr("slept or blocked for more than 1s"));
}

TEST_F(SandboxedBotTest, HangsByWaitingInVfork) {
  Start(R"(if tick == 1:
    os.mkfifo('/tmp/fifo')
    if os.fork() == 0:
        time.sleep(8)
        os.open('/tmp/fifo', os.O_WRONLY)
        os._exit(0)
    opening = (os.POSIX_SPAWN_OPEN, 0, '/tmp/fifo', os.O_RDONLY, 0)
    os.posix_spawn('/bin/true', ['true'], {}, file_actions=[opening]))",
        /*tick_cpu_ms=*/10);
  EXPECT_EQ(Play(2), "ah");
  EXPECT_THAT(last_.why, HasSubstr("slept or blocked"));
}

// No test can make a disk slow, but the kernel shows a wait in vfork in the same way.
TEST(ProcessUsageTest, TellsAWaitForTheDiskFromSleep) {
  std::array<int, 2> ends = {};
  ASSERT_EQ(pipe(ends.data()), 0);
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    close(ends[1]);
    syscall(SYS_clone, CLONE_VFORK | SIGCHLD, 0, 0, 0, 0);
    char ignored = 0;
    _exit(static_cast<int>(read(ends[0], &ignored, 1)));
  }
  const auto comes_to = [child](Activity activity, absl::Span<const pid_t> in_vfork) {
    for (int i = 0; i < 3000; ++i) {
      if (ActivityOf(child, in_vfork) == activity) return true;
      absl::SleepFor(absl::Milliseconds(10));
    }
    return false;
  };
  EXPECT_TRUE(comes_to(Activity::kAsleep, {child}));
  EXPECT_TRUE(comes_to(Activity::kWaitsForDisk, {}));
  for (const int end : ends) close(end);
  waitpid(child, nullptr, 0);
}

TEST_F(SandboxedBotTest, IsNotBlamedForAKillWhenTheMachineRanOutOfMemory) {
  std::ofstream(vmstat_) << "pgfault 9\noom_kill 3\n";
  Start("if tick == 1: os.kill(os.getpid(), 9)");
  EXPECT_EQ(Play(1), "a");
  std::ofstream(vmstat_) << "pgfault 9\noom_kill 4\n";
  EXPECT_EQ(Play(1), "n");
  End();
  Begin();
  EXPECT_EQ(Play(2), "ac");
}

TEST_F(SandboxedBotTest, CountsBothCopiesOfItsFiles) {
  data_.resize(20 << 20);
  Start("pass");
  EXPECT_EQ(Play(1), "a");
  EXPECT_GT(bot_->memory_bytes(), 40 << 20);
}

TEST_F(SandboxedBotTest, RunsAtALowerPriority) {
  Start("print(os.getpriority(os.PRIO_PROCESS, 0), file=sys.stderr)");
  EXPECT_EQ(Play(1), "a");
  EXPECT_EQ(End().output(), absl::StrCat(std::min(getpriority(PRIO_PROCESS, 0) + 5, 19), "\n"));
}

TEST_F(SandboxedBotTest, LosesNothingToASlowCaller) {
  Start("if tick == 1: print('x' * 200_000, file=sys.stderr)", /*tick_cpu_ms=*/16);
  EXPECT_EQ(Play(1), "a");
  bot_->Show(NextView());
  absl::SleepFor(absl::Milliseconds(1300));
  EXPECT_FALSE(bot_->Await()->out());
}

TEST_F(SandboxedBotTest, LosesNothingByBeingStarved) {
  Start("spin(0.008)", /*tick_cpu_ms=*/16);
  EXPECT_EQ(Play(1), "a");
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  const auto schedule = [&](int policy) {
    const sched_param priority = {};
    for (const pid_t process : ProcessesMarked(mark_)) {
      sched_setaffinity(process, sizeof core, &core);
      sched_setscheduler(process, policy, &priority);
    }
  };
  schedule(SCHED_IDLE);
  const std::jthread rival([&] {
    sched_setaffinity(0, sizeof core, &core);
    for (const absl::Time end = absl::Now() + absl::Seconds(1.5); absl::Now() < end;) continue;
    schedule(SCHED_OTHER);
  });
  Play(1);
  EXPECT_FALSE(last_.out()) << last_.why;
}

TEST_F(SandboxedBotTest, IsKilledForItsMemoryWhileNobodyPolls) {
  Start(R"(print(tick, chain, flush=True)
sys.stdin.readline()
held = b'x' * (60 << 20)
spin(2)
sys.exit())");
  EXPECT_EQ(Play(1), "a");
  bot_->process().Write("go\n");
  AwaitNoProcess();
  EXPECT_EQ(Play(1), "c");
  EXPECT_EQ(last_.why, "used more than 48MiB of memory");
}

TEST_F(SandboxedBotTest, KeepsTheStartAndEndOfMuchOutputAndStopsAFlood) {
  Start(R"(if tick == 0: os.write(2, b'first\n' + b'\xff\xc3\xa9' * 100_000 + b'\nlast\n')
if matches == 2: os.write(2, b'x' * 20_000_000))");
  EXPECT_EQ(Play(2), "aa");
  const std::string output = End().output();
  EXPECT_TRUE(IsUtf8(output));
  EXPECT_LE(output.size(), limits::kBotOutputBytes);
  EXPECT_THAT(output,
              testing::AllOf(testing::StartsWith("first\n"), HasSubstr("middle is left out"),
                             testing::EndsWith("\nlast\n")));
  Begin();
  EXPECT_EQ(Play(1), "c");
  EXPECT_EQ(last_.why, "printed more than 8MiB in one match");
}

TEST_F(SandboxedBotTest, LosesNoTickToItsPastViews) {
  Start("print(*fields[:2], file=sys.stderr)\nif tick == 1: spin(0.08); chain = 'x'");
  for (int i = 0; i < 3; ++i) bot_->ShowPast(NextView());
  EXPECT_EQ(Play(1), "a");
  const v1::BotLog log = End();
  EXPECT_EQ(log.output(), "0 0\n1 0\n2 0\n3 50\n");
  EXPECT_EQ(log.lost_size(), 0);
}

TEST_F(SandboxedBotTest, UsesNoCpuBetweenMatches) {
  Start(R"(print('match', matches, file=sys.stderr)
if matches == 1:
    threading.Thread(target=spin, args=[20], daemon=True).start()
    if os.fork() == 0:
        signal.signal(signal.SIGALRM, lambda *_: os.kill(-1, signal.SIGCONT))
        signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
        spin(20)
        os._exit(0))");
  EXPECT_EQ(Play(1), "a");
  End();
  const auto clocks = [&] {
    absl::Duration total;
    for (const pid_t process : ProcessesMarked(mark_)) total += CpuTimeOf(process).value();
    return total;
  };
  // Two readings agree once it is frozen. Were it only killed, the next match would show that.
  for (absl::Duration before, now = clocks(); now != before; now = clocks()) {
    before = now;
    absl::SleepFor(absl::Milliseconds(200));
  }
  Begin();
  EXPECT_EQ(Play(1), "a");
  EXPECT_EQ(End().output(), "match 2\n");
  bot_.reset();
  EXPECT_THAT(ProcessesMarked(mark_), testing::IsEmpty());
}

}  // namespace
}  // namespace darkforest
