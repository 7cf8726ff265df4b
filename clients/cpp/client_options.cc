#include "clients/cpp/client_options.h"

#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/game/token.h"
#include "common/system/files.h"

namespace darkforest {

std::string FromEnvironment(const char* name) {
  return std::string(absl::StripAsciiWhitespace(absl::NullSafeStringView(std::getenv(name))));
}

std::string RegistryFromEnvironment() {
  const std::string address = FromEnvironment("DARKFOREST_REGISTRY");
  return address.empty() ? std::string(kDefaultRegistry) : address;
}

absl::StatusOr<std::string> TokenInVariable(const char* name) {
  std::string token = FromEnvironment(name);
  if (!token.empty()) DF_RETURN_IF_ERROR(At(name, HashToken(token).status()));
  return token;
}

absl::StatusOr<std::string> TokenFromEnvironment() {
  DF_ASSIGN_OR_RETURN(std::string token, TokenInVariable("DARKFOREST_TOKEN"));
  const std::string file = FromEnvironment("DARKFOREST_TOKEN_FILE");
  if (token.empty() && !file.empty()) return ReadTokenFile(file);
  return token;
}

bool IsTransient(const absl::Status& status) {
  // A call that the far side cancels was cut off by its shutdown.
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status) || ReasonOf(status) == "too_many_calls";
}

bool IsFinalRefusal(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsAlreadyExists(status) ||
         absl::IsFailedPrecondition(status) || absl::IsPermissionDenied(status) ||
         absl::IsNotFound(status) || absl::IsUnauthenticated(status);
}

bool SleepUnlessStopped(absl::Duration span, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  const auto never = [] { return false; };
  if (span == absl::InfiniteDuration()) {
    stopped.wait(lock, stop, never);
  } else {
    stopped.wait_for(lock, stop, absl::ToChronoMicroseconds(span), never);
  }
  return !stop.stop_requested();
}

}  // namespace darkforest
