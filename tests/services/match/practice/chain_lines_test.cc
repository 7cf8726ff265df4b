#include "services/match/practice/chain_lines.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/base/random.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

TEST(ChainLines, GivesWhatParsingEachLineWould) {
  constexpr uint32_t kMaxSteps = 6;
  const std::vector<std::string> pieces = {"w;", "tu;", "tl;", "s-1;", "s2", " ", {'\0'}};
  Random random(SeedFromNumber(1));
  std::vector<std::string> texts(500);
  ChainLines lines(texts.size(), kMaxSteps);
  for (int step = 0; step < 20; ++step) {
    for (std::string& text : texts) {
      text.clear();
      for (int left = random.Below(9); left > 0; --left)
        text += pieces[random.Below(pieces.size())];
    }
    ASSERT_THAT(lines.Take(absl::StrJoin(texts, "\n")), IsOk());
    for (size_t seat = 0; seat < texts.size(); ++seat) {
      const bool blank = absl::StripAsciiWhitespace(texts[seat]).empty();
      ASSERT_EQ(lines.ChainOf(seat), blank ? Chain() : Chain::Parse(texts[seat], kMaxSteps));
    }
  }
}

}  // namespace
}  // namespace darkforest
