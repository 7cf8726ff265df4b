#include "common/game/token.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/base/hash.h"
#include "common/base/status.h"

namespace darkforest {
namespace {

constexpr size_t kInviteCodeLength = 16;

}  // namespace

std::string DrawToken(Random& entropy) { return ToHex(AsView(entropy.NextBytes32())); }

absl::StatusOr<Bytes32> HashToken(absl::string_view token) {
  const std::optional<std::string> bytes = FromHex(token);
  if (!bytes || bytes->size() != sizeof(Bytes32)) {
    return Refusal(absl::StatusCode::kUnauthenticated, "invalid_token",
                   "a token is 64 hex digits, and these ", token.size(),
                   " characters are not; check that it was copied whole");
  }
  return Sha256({*bytes});
}

std::string DrawInviteCode(Random& entropy) {
  // No 0, 1, I or O, which people confuse.
  constexpr absl::string_view kAlphabet = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
  std::string code;
  for (size_t i = 0; i < kInviteCodeLength; ++i) {
    if (i > 0 && i % 4 == 0) code += '-';
    code += kAlphabet[entropy.Below(kAlphabet.size())];
  }
  return code;
}

absl::StatusOr<Bytes32> HashInviteCode(absl::string_view code) {
  const std::string plain = absl::AsciiStrToUpper(
      absl::StrReplaceAll(absl::StripAsciiWhitespace(code), {{"-", ""}, {" ", ""}}));
  if (plain.size() < kInviteCodeLength) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_invite",
                   "an invite code has at least ", kInviteCodeLength,
                   " letters and digits; give the whole code that the organiser sent");
  }
  return Sha256({plain});
}

}  // namespace darkforest
