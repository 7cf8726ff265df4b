#include "services/match/practice/chain_lines.h"

#include <algorithm>
#include <cstring>

#include "common/base/status.h"

namespace darkforest {

absl::Status ChainLines::Take(absl::string_view text) {
  text_.assign(text.data(), text.size()).append(1, '\n').append(sizeof(Known::text), '\0');
  const size_t seats = starts_.size() - 1;
  size_t lines = 0;
  // Without a branch, since the lengths of lines cannot be predicted.
  for (size_t i = 0; i <= text.size() && lines < seats; ++i) {
    starts_[lines + 1] = i + 1;
    lines += text_[i] == '\n';
  }
  if (lines == seats && starts_.back() >= text.size()) return absl::OkStatus();
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_step",
                 "send a line for each of your seats, which is ", seats, ", not ",
                 std::ranges::count(text, '\n') + 1);
}

absl::StatusOr<Chain> ChainLines::ChainOf(size_t seat) {
  const absl::string_view line(&text_[starts_[seat]], starts_[seat + 1] - starts_[seat] - 1);
  std::array<uint64_t, 2> words;
  if (line.empty() || line.size() > sizeof words) return Chain::ParseOrNothing(line, max_steps_);

  std::memcpy(words.data(), line.data(), sizeof words);
  const absl::uint128 text = absl::MakeUint128(words[1], words[0])
                             << 8 * (sizeof words - line.size());
  const uint64_t folded = absl::Uint128High64(text) + absl::Uint128Low64(text) * 3;
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  Known& known = known_[(folded ^ folded >> 32) * kGoldenRatio >> (64 - kPlaceBits)];
  if (known.text != text || known.size != line.size()) {
    DF_ASSIGN_OR_RETURN(const Chain chain, Chain::ParseOrNothing(line, max_steps_));
    known = {text, line.size(), chain};
  }
  return known.chain;
}

}  // namespace darkforest
