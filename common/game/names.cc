#include "common/game/names.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"

namespace darkforest {
namespace {

std::string Normalise(absl::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  if (size < 0) return std::string(text);
  std::string result(reinterpret_cast<const char*>(mapped), size);
  std::free(mapped);
  return result;
}

template <typename... Pieces>
absl::Status InvalidName(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_name", sentence...);
}

}  // namespace

absl::StatusOr<std::string> CleanName(absl::string_view text) {
  // Composing is quadratic in a run of accents, so cut the text first, where it stays too long.
  std::string name =
      Normalise(FirstCharacters(absl::StripAsciiWhitespace(text), 8 * limits::kNameLength), 0);
  if (FirstCharacters(name, limits::kNameLength).size() < name.size()) {
    return InvalidName("a name has at most ", limits::kNameLength, " characters; shorten it");
  }
  if (!IsUtf8(name)) return InvalidName("a name must be UTF-8 text");
  if (const std::optional<int32_t> character = FirstUnprintable(name)) {
    return InvalidName("a name cannot hold control or direction-changing characters; remove ",
                       absl::StrFormat("U+%04X", *character));
  }
  if (NameKey(name).empty()) return InvalidName("a name needs at least one visible character");
  return name;
}

std::string NameKey(absl::string_view name) {
  std::string key = std::ranges::all_of(name, absl::ascii_isascii)
                        ? absl::AsciiStrToLower(name)
                        : Normalise(FirstCharacters(name, 8 * limits::kNameLength),
                                    UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  absl::RemoveExtraAsciiWhitespace(&key);
  return key;
}

std::string SearchKey(absl::string_view name_key) {
  if (std::ranges::all_of(name_key, absl::ascii_isascii)) return std::string(name_key);
  return Normalise(name_key, UTF8PROC_STRIPMARK);
}

}  // namespace darkforest
