#include "common/core/bytes.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace darkforest {

std::string ToHex(absl::string_view bytes) { return absl::BytesToHexString(bytes); }

std::optional<std::string> FromHex(absl::string_view hex) {
  absl::ConsumePrefix(&hex, "0x");
  if (hex.size() % 2 != 0 || !std::ranges::all_of(hex, absl::ascii_isxdigit)) return std::nullopt;
  return absl::HexStringToBytes(hex);
}

std::string FormatAddress(const Address& address) { return "0x" + ToHex(AsView(address)); }

std::optional<Address> ParseAddress(absl::string_view text) {
  if (!absl::StartsWith(text, "0x")) return std::nullopt;
  return FromBytes<Address>(FromHex(text).value_or(""));
}

}  // namespace darkforest
