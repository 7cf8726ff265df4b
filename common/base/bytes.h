#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace darkforest {

// A hash, a seed, a secret or a piece of entropy.
using Bytes32 = std::array<uint8_t, 32>;

// What a player's rolls are bound to.
using Address = std::array<uint8_t, 20>;

template <size_t N>
absl::string_view AsView(const std::array<uint8_t, N>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), N};
}

template <size_t N>
std::string AsString(const std::array<uint8_t, N>& bytes) {
  return std::string(AsView(bytes));
}

// Copies `bytes` into a Bytes32 or an Address, if it has exactly that length.
template <typename Array = Bytes32>
std::optional<Array> FromBytes(absl::string_view bytes) {
  Array array;
  if (bytes.size() != array.size()) return std::nullopt;
  std::memcpy(array.data(), bytes.data(), array.size());
  return array;
}

// Lower-case hex, with no prefix.
std::string ToHex(absl::string_view bytes);

// Reads hex in either case, with or without "0x".
std::optional<std::string> FromHex(absl::string_view hex);

// "0x" and 40 hex digits.
std::string FormatAddress(const Address& address);
std::optional<Address> ParseAddress(absl::string_view text);

}  // namespace darkforest
