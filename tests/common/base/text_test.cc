#include "common/base/text.h"

#include "common/base/time_text.h"
#include "common/game/names.h"
#include "common/game/token.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

TEST(Names, AnyScriptWillDo) {
  for (const char* name : {"Ada", "黑暗森林", "👩‍🚀", "=1+1", "<img onerror=x>", "غابة"}) {
    EXPECT_EQ(CleanName(name).value(), name);
  }
  EXPECT_EQ(CleanName("  Zoe\u0308 ").value(), "Zoë");
}

TEST(Names, LengthCountsCharacters) {
  std::string name;
  for (int i = 0; i < 64; ++i) name += "森";
  EXPECT_THAT(CleanName(name), IsOk());
  EXPECT_THAT(CleanName(name + "x"), IsRefusal("invalid_name", "at most 64"));
}

TEST(Names, WhatCouldDeceiveAReaderIsRefused) {
  EXPECT_THAT(CleanName("a\x1b[2J"), IsRefusal("invalid_name", "U+001B"));
  EXPECT_THAT(CleanName("a\u061Cb"), IsRefusal("invalid_name", "U+061C"));
  EXPECT_THAT(CleanName("a\xff"), IsRefusal("invalid_name", "UTF-8"));
  EXPECT_THAT(CleanName(""), IsRefusal("invalid_name", "visible"));
  EXPECT_THAT(CleanName("\u200B"), IsRefusal("invalid_name", "visible"));
}

TEST(Names, LookAlikesShareAKey) {
  EXPECT_EQ(NameKey("Ａ\u200BDA  L"), NameKey("ada l"));
  EXPECT_NE(NameKey("ada"), NameKey("adb"));
}

TEST(Text, AFileIsUtf8WithOrWithoutAMark) {
  EXPECT_EQ(DecodeText("\uFEFF森").value(), "森");
  EXPECT_THAT(DecodeText("Zo\xEB"), IsRefusal("wrong_encoding"));
  EXPECT_THAT(DecodeText({"G\0T\0", 4}), IsRefusal("wrong_encoding"));
}

TEST(Text, PrintableTextCannotSteerATerminal) {
  EXPECT_EQ(Printable("森\x1b[0m\n\xff"), "森\uFFFD[0m\uFFFD\uFFFD");
  EXPECT_EQ(DisplayWidth("a森"), 3);
}

TEST(Spans, AreReadAsPeopleTypeThem) {
  for (const char* text : {"90m", "1.5h", "1h30m", "1H 30M", "90 minutes", "5400s"}) {
    EXPECT_EQ(ParseSpan(text).value(), absl::Minutes(90)) << text;
  }
  EXPECT_EQ(ParseSpan("0").value(), absl::ZeroDuration());
  for (const char* text : {"", "90", "h", "-1s", "1 fortnight", "1,5h"}) {
    EXPECT_THAT(ParseSpan(text), IsRefusal("invalid_duration")) << text;
  }
}

TEST(Spans, AreWrittenExactly) {
  EXPECT_EQ(FormatSpan(absl::Hours(97) + absl::Milliseconds(5)), "4d1h5ms");
  EXPECT_EQ(FormatSpan(-absl::Minutes(1)), "-1m");
  EXPECT_EQ(FormatSpan(absl::ZeroDuration()), "0s");
}

TEST(Tokens, ACutOneIsRefusedWithoutBeingRepeated) {
  Random entropy(SeedFromNumber(1));
  const std::string token = DrawToken(entropy);
  EXPECT_THAT(HashToken(token), IsOk());
  const absl::Status cut = HashToken(token.substr(2)).status();
  EXPECT_THAT(cut, IsRefusal("invalid_token", "62 characters"));
  EXPECT_THAT(cut.ToString(), testing::Not(testing::HasSubstr(token.substr(2))));
}

TEST(Tokens, AnInviteCodeMayBeTypedLoosely) {
  EXPECT_EQ(HashInviteCode("K7QM-2XRT-9FHD-W4CB").value(),
            HashInviteCode(" k7qm 2xrt9fhdw4cb\n").value());
  EXPECT_THAT(HashInviteCode("K7QM"), IsRefusal("invalid_invite"));
}

}  // namespace
}  // namespace darkforest
