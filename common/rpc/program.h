#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

// Start-up and shutdown of a process that serves.
namespace darkforest {

// Readies a process to serve: makes a broken pipe or a limit on file size an error rather than a
// fatal signal, and raises the limit on open files. From then on, SIGTERM or SIGINT leaves the
// process 4 s to exit before it is ended, as it may safely be at any moment. Call it before any
// thread starts.
void PrepareToServe();

// Waits for SIGTERM or SIGINT. Returns false if `timeout` passed first.
bool AwaitStopSignal(absl::Duration timeout = absl::InfiniteDuration());

// The token in `file` if one is named, and otherwise in the environment's `variable`. Refuses with
// `missing_token`, naming `flag` and `variable`, or with `invalid_token`.
absl::StatusOr<std::string> LoadToken(const std::string& file, const std::string& flag,
                                      const std::string& variable);

}  // namespace darkforest
