#pragma once

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// `bytes` as one Zstandard frame.
std::string Compress(absl::string_view bytes);

// Unpacks the frame at the front of `frames`, and removes it. Fails with kResourceExhausted if it
// holds more than `most_bytes`, and with kDataLoss if it is damaged.
absl::StatusOr<std::string> TakeCompressed(absl::string_view& frames, size_t most_bytes);

}  // namespace darkforest
