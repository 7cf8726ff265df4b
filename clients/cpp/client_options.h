#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace darkforest {

inline constexpr absl::string_view kDefaultRegistry = "127.0.0.1:7410";

// How long a client waits before it tries a call again.
inline constexpr absl::Duration kRetryPause = absl::Milliseconds(200);

// Whom a client calls as, and how long it tries.
struct ClientOptions {
  // The bearer token; empty for a stranger.
  std::string token;
  // Put into each request to the registry that names no season. 0 leaves the choice to it.
  uint32_t season = 0;
  // Where the receipt of each write is kept, as home.h lays it out. Empty keeps none.
  std::filesystem::path home;
  // The address of whoever a proxy, such as the web page, is calling for.
  std::string forwarded_for;
  // The deadline of one try of a call. A check-in may wait 10 seconds for the sequencer.
  absl::Duration timeout = absl::Seconds(20);
  // For how long a call is tried again while the registry cannot be reached.
  absl::Duration patience = absl::Seconds(3);
  // For each server in this process, the address that others use and a plaintext one on loopback
  // to dial in its place, which needs no certificate and no route through the network.
  std::map<std::string, std::string> shortcuts;
  // Ends every call and stream, with kCancelled.
  std::stop_token stop;
};

// An environment variable without the space around it; empty if it is not set.
std::string FromEnvironment(const char* name);

// DARKFOREST_REGISTRY, or the default.
std::string RegistryFromEnvironment();

// The token in an environment variable; empty if it is not set.
absl::StatusOr<std::string> TokenInVariable(const char* name);

// DARKFOREST_TOKEN, else the token in DARKFOREST_TOKEN_FILE, else empty.
absl::StatusOr<std::string> TokenFromEnvironment();

// Whether a call failed for now only, so that the same call may yet succeed.
bool IsTransient(const absl::Status& status);

// Whether a server understood a call and said no, so that it surely changed nothing.
bool IsFinalRefusal(const absl::Status& status);

// Waits for `span`. Returns false, at once, when `stop` is requested.
bool SleepUnlessStopped(absl::Duration span, const std::stop_token& stop);

}  // namespace darkforest
