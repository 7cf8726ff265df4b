#include "common/look_alikes/look_alikes.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

TEST(LookAlikes, AreFoundWhicheverCameFirst) {
  for (const char* forgery :
       {"TeamRocket", "\u0422eam Rocket", "\u0422EAM ROCKET", "Team R\u043Ecket", "Tearn Rocket",
        "Team R0cket", "Team Rocket\u2800", "Team\U0001D159Rocket", "Ｔeam\u00A0Rocket",
        "\U0001D413eam Rocket"}) {
    LookAlikeSet honest;
    honest.Add("Team Rocket");
    EXPECT_EQ(honest.FindLike(forgery), "Team Rocket") << forgery;
    LookAlikeSet forged;
    forged.Add(forgery);
    EXPECT_EQ(forged.FindLike("Team Rocket"), forgery);
  }
}

TEST(LookAlikes, HonestNeighboursAreNone) {
  LookAlikeSet names;
  const auto add = [&names](const std::string& name) {
    EXPECT_EQ(names.FindLike(name), std::nullopt) << name;
    names.Add(name);
  };
  for (int number = 0; number < 1200; ++number) add(absl::StrCat("team ", number));
  for (char letter = 'A'; letter <= 'Z'; ++letter) add(std::string("Group ") + letter);
  for (const char* name : {"BAIL", "BALL", "Kauze", "Käuze", "森林", "森", "Совы", "🦉", "🦊"}) {
    add(name);
  }
}

TEST(LookAlikes, ANameStaysUntilItsLastCopyIsRemoved) {
  LookAlikeSet names;
  names.Add("Owls");
  names.Add("Owls");
  names.Remove("Owls");
  EXPECT_EQ(names.FindLike("OwIs"), "Owls");
  names.Remove("Owls");
  EXPECT_EQ(names.FindLike("Owls"), std::nullopt);
}

TEST(LookAlikes, ANameMustDrawSomething) {
  for (const char* blank : {"\u2800", "\U0001D159", "\u3164", "\u2800 \u200B\u1680", "\uFFF9"}) {
    EXPECT_THAT(CheckDrawsSomething(blank), IsRefusal("invalid_name")) << blank;
  }
  EXPECT_THAT(CheckDrawsSomething("\u2801"), IsOk());
}

}  // namespace
}  // namespace darkforest
