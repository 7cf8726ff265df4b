#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// Reads a number of bytes such as "256MiB", "1.5 GB" or "64k", in any letter case. Every unit is a
// power of 1,024. A number with no unit is ambiguous and refused, with `invalid_size`.
absl::StatusOr<int64_t> ParseSize(absl::string_view text);

// Writes a size exactly, such as "256MiB" or "1500B".
std::string FormatSize(int64_t bytes);

// Writes a size to three digits, such as "1.46 KiB".
std::string RoughSize(int64_t bytes);

}  // namespace darkforest
