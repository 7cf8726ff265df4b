#include "common/core/names.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "common/core/limits.h"
#include "common/core/status.h"

namespace darkforest {
namespace {

constexpr int32_t kNotUtf8 = -1;

const utf8proc_uint8_t* AsUtf8(absl::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// Removes the first character from `text`, which must not be empty.
int32_t TakeCharacter(absl::string_view& text) {
  int32_t character = kNotUtf8;
  const auto size = utf8proc_iterate(AsUtf8(text), std::ssize(text), &character);
  text.remove_prefix(size > 0 ? size : 1);
  return character;
}

bool ChangesDirection(int32_t character) {
  return character == 0x061C || character == 0x200E || character == 0x200F ||
         (character >= 0x202A && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

bool IsUnsafe(int32_t character) {
  if (character == kNotUtf8 || ChangesDirection(character)) return true;
  const utf8proc_category_t category = utf8proc_category(character);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

std::string Normalise(absl::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size =
      utf8proc_map(AsUtf8(text), std::ssize(text), &mapped,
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
  for (absl::string_view rest = name; !rest.empty();) {
    const int32_t character = TakeCharacter(rest);
    if (character == kNotUtf8) return InvalidName("a name must be UTF-8 text");
    if (IsUnsafe(character)) {
      return InvalidName("a name cannot hold control or direction-changing characters; remove ",
                         absl::StrFormat("U+%04X", character));
    }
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

std::string Printable(absl::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const char* const first = text.data();
    if (IsUnsafe(TakeCharacter(text))) {
      printable += "\uFFFD";
    } else {
      printable.append(first, text.data());
    }
  }
  return printable;
}

bool IsUtf8(absl::string_view text) {
  while (!text.empty()) {
    if (TakeCharacter(text) == kNotUtf8) return false;
  }
  return true;
}

absl::string_view FirstCharacters(absl::string_view text, size_t length) {
  absl::string_view rest = text;
  for (; length > 0 && !rest.empty(); --length) TakeCharacter(rest);
  return text.substr(0, text.size() - rest.size());
}

int DisplayWidth(absl::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const int32_t character = TakeCharacter(text);
    width += character == kNotUtf8 ? 1 : utf8proc_charwidth(character);
  }
  return width;
}

}  // namespace darkforest
