#include "common/rpc/program.h"

#include <csignal>
#include <cstdlib>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/game/token.h"
#include "common/system/files.h"
#include "common/system/open_files.h"

namespace darkforest {
namespace {

// A process must be gone within 5 s of a signal. This leaves the kernel 1 s to close its sockets.
constexpr absl::Duration kStopWithin = absl::Seconds(4);

absl::Notification& StopAsked() {
  static auto* const asked = new absl::Notification();
  return *asked;
}

// Ends the process kStopWithin after a signal. It neither logs nor waits for another thread, so a
// silent database, a start that is still under way or a full stderr cannot delay it.
void KeepStopDeadline(sigset_t stop_signals) {
  int received = 0;
  sigwait(&stop_signals, &received);
  StopAsked().Notify();
  absl::SleepFor(kStopWithin);
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

void PrepareToServe() {
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // gRPC's own log is not in our format, and any peer can make it write a line.
  setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);
  RaiseOpenFileLimit();
  std::thread(KeepStopDeadline, stop_signals).detach();
}

bool AwaitStopSignal(absl::Duration timeout) {
  return StopAsked().WaitForNotificationWithTimeout(timeout);
}

absl::StatusOr<std::string> LoadToken(const std::string& file, const std::string& flag,
                                      const std::string& variable) {
  if (!file.empty()) return ReadTokenFile(file);
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr) {
    return Refusal(absl::StatusCode::kInvalidArgument, "missing_token", "give ", flag, " or set ",
                   variable, "; `openssl rand -hex 32` makes a token");
  }
  std::string token(absl::StripAsciiWhitespace(value));
  DF_RETURN_IF_ERROR(At(variable, HashToken(token).status()));
  return token;
}

}  // namespace darkforest
