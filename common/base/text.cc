#include "common/base/text.h"

#include <utf8proc.h>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "common/base/status.h"

namespace darkforest {
namespace {

constexpr int32_t kNotUtf8 = -1;

// Removes the first character from `text`, which must not be empty.
int32_t TakeCharacter(absl::string_view& text) {
  int32_t character = kNotUtf8;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     std::ssize(text), &character);
  text.remove_prefix(size > 0 ? size : 1);
  return character;
}

bool ChangesDirection(int32_t character) {
  return character == 0x061C || character == 0x200E || character == 0x200F ||
         (character >= 0x202A && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

bool IsUnprintable(int32_t character) {
  if (character == kNotUtf8 || ChangesDirection(character)) return true;
  const utf8proc_category_t category = utf8proc_category(character);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

}  // namespace

bool IsUtf8(absl::string_view text) {
  while (!text.empty()) {
    if (TakeCharacter(text) == kNotUtf8) return false;
  }
  return true;
}

absl::StatusOr<absl::string_view> DecodeText(absl::string_view bytes) {
  // UTF-16 with no mark can be valid UTF-8, but for its zeros.
  if (IsUtf8(bytes) && !absl::StrContains(bytes, '\0')) return absl::StripPrefix(bytes, "\uFEFF");
  return Refusal(
      absl::StatusCode::kInvalidArgument, "wrong_encoding",
      "this is not UTF-8 text; save it as UTF-8, or from a spreadsheet as \"CSV UTF-8\"");
}

std::string Printable(absl::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const char* const first = text.data();
    if (IsUnprintable(TakeCharacter(text))) {
      printable += "\uFFFD";
    } else {
      printable.append(first, text.data());
    }
  }
  return printable;
}

std::optional<int32_t> FirstUnprintable(absl::string_view text) {
  while (!text.empty()) {
    if (const int32_t character = TakeCharacter(text); IsUnprintable(character)) return character;
  }
  return std::nullopt;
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
