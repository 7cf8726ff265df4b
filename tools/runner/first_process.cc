#include "tools/runner/first_process.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "tools/pipes/supervisor.h"

namespace darkforest::runner {

void LeaveFirstProcessToReap() {
  if (getpid() != 1) return;
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (const int each : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&awaited, each);
  pthread_sigmask(SIG_BLOCK, &awaited, &before);
  const pid_t child = fork();
  for (int received = 0; child > 0 && sigwait(&awaited, &received) == 0;) {
    if (received != SIGCHLD) kill(child, received);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == child) std::_Exit(ShellStatus(status));
    }
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace darkforest::runner
