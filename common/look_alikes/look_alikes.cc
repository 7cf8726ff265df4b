#include "common/look_alikes/look_alikes.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uspoof.h>

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "common/base/check.h"
#include "common/base/status.h"
#include "common/game/names.h"

namespace darkforest {
namespace {

constexpr UChar32 kAsciiEnd = 0x80;
constexpr UChar32 kBasicPlaneEnd = 0x10000;

bool DrawsNothing(UChar32 character) {
  // Unicode classes these as symbols, letters or marks, but their glyphs are empty.
  constexpr UChar32 kBlanks[] = {0x2800, 0xFFFC, 0x13441, 0x13442, 0x16FE4, 0x1D159};
  return u_isUWhiteSpace(character) || u_charType(character) == U_FORMAT_CHAR ||
         u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) ||
         std::ranges::count(kBlanks, character) > 0;
}

icu::UnicodeString Skeleton(const icu::UnicodeString& text) {
  UErrorCode error = U_ZERO_ERROR;
  static const USpoofChecker* const checker = uspoof_open(&error);
  icu::UnicodeString skeleton;
  uspoof_getSkeletonUnicodeString(checker, 0, text, skeleton, &error);
  DF_CHECK(U_SUCCESS(error));
  return skeleton;
}

std::string LookOfCharacter(UChar32 character) {
  if (DrawsNothing(character)) return "";
  icu::UnicodeString shape = Skeleton(icu::UnicodeString(character));
  // Capitals are folded so that most names have one look, and need one entry in an index. L stays,
  // since "l" also stands for "I" and "1".
  if (shape != icu::UnicodeString(u'L')) shape = Skeleton(shape.foldCase());
  std::string look;
  shape.toUTF8String(look);
  std::erase(look, ' ');
  return look;
}

std::vector<std::string> LooksBelow(UChar32 end) {
  std::vector<std::string> looks;
  looks.reserve(end);
  for (UChar32 character = 0; character < end; ++character) {
    looks.push_back(LookOfCharacter(character));
  }
  return looks;
}

}  // namespace

// A restart takes the look of every player's name, so ICU is asked once for each common character.
std::string LookOf(absl::string_view text) {
  std::string look;
  if (std::ranges::all_of(text, absl::ascii_isascii)) {
    static const auto* const ascii = new std::vector(LooksBelow(kAsciiEnd));
    for (const unsigned char character : text) {
      for (const char byte : (*ascii)[character]) look.push_back(byte);
    }
    return look;
  }
  static const auto* const basic_plane = new std::vector(LooksBelow(kBasicPlaneEnd));
  const auto wide = icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
  for (int32_t at = 0; at < wide.length(); at = wide.moveIndex32(at, 1)) {
    const UChar32 character = wide.char32At(at);
    look += character < kBasicPlaneEnd ? (*basic_plane)[character] : LookOfCharacter(character);
  }
  return look;
}

absl::Status CheckDrawsSomething(absl::string_view name) {
  if (!LookOf(name).empty()) return absl::OkStatus();
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_name",
                 "a name needs at least one visible character");
}

void LookAlikeSet::Add(absl::string_view name) {
  in_any_case_.insert({LookOf(NameKey(name)), std::string(name)});
  as_written_.insert({LookOf(name), std::string(name)});
}

void LookAlikeSet::Remove(absl::string_view name) {
  const auto remove = [name](auto& names, std::string look) {
    const auto found = names.find({std::move(look), std::string(name)});
    if (found != names.end()) names.erase(found);
  };
  remove(in_any_case_, LookOf(NameKey(name)));
  remove(as_written_, LookOf(name));
}

std::optional<std::string> LookAlikeSet::FindLike(absl::string_view name) const {
  const auto find = [](const auto& names, const std::string& look) -> std::optional<std::string> {
    const auto found = names.lower_bound({look, ""});
    if (found == names.end() || found->first != look) return std::nullopt;
    return found->second;
  };
  const std::optional<std::string> like = find(in_any_case_, LookOf(NameKey(name)));
  return like ? like : find(as_written_, LookOf(name));
}

}  // namespace darkforest
