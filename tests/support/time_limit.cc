#include "tests/support/time_limit.h"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <string>
#include <thread>

#include "absl/debugging/symbolize.h"

namespace darkforest {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono_literals::operator""ms;

std::atomic<Clock::time_point> deadline;

// Only a thread itself can walk its stack, so each does that in a signal handler, in turn.
std::array<void*, 64> frames;
std::atomic<int> depth;

void PrintStackOf(pid_t thread) {
  depth = 0;
  tgkill(getpid(), thread, SIGUSR2);
  for (int waits = 0; depth == 0 && waits < 200; ++waits) std::this_thread::sleep_for(10ms);
  std::fprintf(stderr, "Thread %d:\n", thread);
  for (int i = 0; i < depth; ++i) {
    char name[512];
    // A return address can lie just past the end of its function.
    const bool known = absl::Symbolize(static_cast<char*>(frames[i]) - 1, name, sizeof(name));
    std::fprintf(stderr, "  %p %s\n", frames[i], known ? name : "?");
  }
}

void Watch() {
  while (Clock::now() < deadline.load()) std::this_thread::sleep_for(250ms);
  std::fputs("\nStuck: the time limit has passed; DARKFOREST_TEST_SECONDS sets it.\n", stderr);
  // The first call loads a library, which a signal handler must not do.
  backtrace(frames.data(), 1);
  std::signal(SIGUSR2, [](int) { depth = backtrace(frames.data(), frames.size()); });
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    if (const pid_t thread = std::stoi(task.path().filename()); thread != gettid()) {
      PrintStackOf(thread);
    }
  }
  std::fflush(stdout);
  std::_Exit(1);
}

}  // namespace

void RestartTestClock() {
  const char* const seconds = std::getenv("DARKFOREST_TEST_SECONDS");
  deadline = Clock::now() + std::chrono::seconds(seconds == nullptr ? 105 : std::stoi(seconds));
  static std::once_flag started;
  std::call_once(started, [] { std::thread(Watch).detach(); });
}

}  // namespace darkforest
