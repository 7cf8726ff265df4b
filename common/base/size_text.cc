#include "common/base/size_text.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace darkforest {
namespace {

// The Nth is 1,024 to the power of N bytes.
constexpr std::array<absl::string_view, 4> kSizeUnits = {"B", "KiB", "MiB", "GiB"};

}  // namespace

absl::StatusOr<int64_t> ParseSize(absl::string_view text) {
  const std::string plain = absl::StrReplaceAll(absl::AsciiStrToLower(text), {{" ", ""}});
  const size_t digits = std::min(plain.find_first_not_of("0123456789."), plain.size());
  const std::string unit = plain.substr(digits);
  const size_t power = absl::string_view("bkmg").find(unit.c_str()[0]);
  const bool known = power < kSizeUnits.size() &&
                     (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  double count = 0;
  if (known && absl::SimpleAtod(plain.substr(0, digits), &count) && count < 4e9) {
    return std::llround(std::ldexp(count, static_cast<int>(10 * power)));
  }
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_size", "\"", Printable(text),
                 "\" is not a size; write a number and its unit, such as \"256MiB\"");
}

std::string FormatSize(int64_t bytes) {
  size_t power = 0;
  for (; power + 1 < kSizeUnits.size() && bytes != 0 && bytes % 1024 == 0; ++power) bytes /= 1024;
  return absl::StrCat(bytes, kSizeUnits[power]);
}

std::string RoughSize(int64_t bytes) {
  auto count = static_cast<double>(bytes);
  size_t power = 0;
  for (; power + 1 < kSizeUnits.size() && count >= 999.5; ++power) count /= 1024;
  return absl::StrFormat("%.3g %s", count, kSizeUnits[power]);
}

}  // namespace darkforest
