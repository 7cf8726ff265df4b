#include "tools/sandbox/capped_output.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "common/game/limits.h"

namespace darkforest {
namespace {

constexpr absl::string_view kGapMark = "\n[The middle is left out.]\n";
constexpr size_t kHalfOfOutput = (limits::kBotOutputBytes - kGapMark.size()) / 2;

std::string PrintableOutput(absl::string_view text) {
  return absl::StrJoin(absl::StrSplit(text, '\n'), "\n",
                       [](std::string* out, absl::string_view line) {
                         *out += Printable(absl::StrReplaceAll(line, {{"\t", "    "}}));
                       });
}

bool IsInsideCharacter(const std::string& text, size_t place) {
  return (text[place] & 0xc0) == 0x80;
}

}  // namespace

void CappedOutput::Add(absl::string_view line) {
  std::string& part = head_.size() < kHalfOfOutput ? head_ : tail_;
  absl::StrAppend(&part, line, "\n");
  if (tail_.size() > 4 * kHalfOfOutput) {
    tail_.erase(0, tail_.size() - kHalfOfOutput);
    dropped_ = true;
  }
}

std::string CappedOutput::Text() const {
  // Making it printable can lengthen it, so it is cut afterwards.
  std::string text = PrintableOutput(head_ + tail_);
  if (!dropped_ && text.size() <= limits::kBotOutputBytes) return text;
  size_t head_end = std::min(kHalfOfOutput, text.size());
  size_t tail_start = text.size() - head_end;
  while (IsInsideCharacter(text, head_end)) --head_end;
  while (IsInsideCharacter(text, tail_start)) ++tail_start;
  return absl::StrCat(text.substr(0, head_end), kGapMark, text.substr(tail_start));
}

}  // namespace darkforest
