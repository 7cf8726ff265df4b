#include "common/base/bytes.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace darkforest {

std::string ToHex(absl::string_view bytes) { return absl::BytesToHexString(bytes); }

std::optional<std::string> FromHex(absl::string_view hex) {
  absl::ConsumePrefix(&hex, "0x");
  if (hex.size() % 2 != 0 || !std::ranges::all_of(hex, absl::ascii_isxdigit)) return std::nullopt;
  std::string bytes(hex.size() / 2, '\0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::from_chars(&hex[2 * i], &hex[2 * i] + 2, reinterpret_cast<uint8_t&>(bytes[i]), 16);
  }
  return bytes;
}

std::string FormatAddress(const Address& address) { return "0x" + ToHex(AsView(address)); }

std::optional<Address> ParseAddress(absl::string_view text) {
  if (!absl::StartsWith(text, "0x")) return std::nullopt;
  return FromBytes<Address>(FromHex(text).value_or(""));
}

}  // namespace darkforest
