#include "tools/cli/frame/interrupt.h"

#include <semaphore.h>

#include <csignal>
#include <mutex>
#include <thread>

namespace darkforest::cli {
namespace {

// request_stop is not safe in a signal handler, so the handler wakes a thread that calls it.
sem_t interrupted;

const std::stop_source& InterruptSource() {
  static const std::stop_source source;
  return source;
}

void InstallHandlers() {
  sem_init(&interrupted, 0, 0);
  std::thread([source = InterruptSource()] {
    while (sem_wait(&interrupted) != 0) continue;
    source.request_stop();
  }).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    action.sa_handler = [](int) { sem_post(&interrupted); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

void CatchInterrupts() {
  static std::once_flag once;
  std::call_once(once, InstallHandlers);
}

std::stop_token InterruptToken() { return InterruptSource().get_token(); }

}  // namespace darkforest::cli
