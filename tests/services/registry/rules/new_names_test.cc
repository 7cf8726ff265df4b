#include <string>
#include <vector>

#include "tests/services/registry/rules/checked_season.h"

namespace darkforest::registry {
namespace {

// Each code is one letter sixteen times, from `letter` on.
absl::Status InviteByName(TestSeason& game, char letter, const std::vector<std::string>& names) {
  v1::CreateInvitesRequest request;
  for (const std::string& name : names) {
    v1::Invite& invite = *request.add_invites();
    invite.set_name(name);
    invite.set_code(std::string(16, letter++));
  }
  return CreateInvites(game.At(2), request);
}

TEST(NewNames, OneThatDrawsNothingOrLooksTakenIsRefused) {
  CheckedSeason game;
  game.Enter({"Team Rocket", "Ibis", "team 1", "team 11", "player 10", "player 100", "Lbis"});
  for (const char* name : {"\u0422eam Rocket", "TeamRocket", "Team Rocket\u2800"}) {
    EXPECT_THAT(game.Join(2, name), IsRefusal("name_taken", "like the player \"Team Rocket\""));
  }
  EXPECT_THAT(game.Join(2, "1bis"), IsRefusal("name_taken"));
  EXPECT_THAT(game.Join(2, "\u2800"), IsRefusal("invalid_name"));
  EXPECT_THAT(InviteByName(game, 'A', {"\U0001D159"}), IsRefusal("invalid_name"));
  EXPECT_EQ(game.Number("TEAM ROCKET"), 1_p);
  EXPECT_EQ(game.Number("TeamRocket"), kNobody);
}

TEST(NewNames, AnInviteReservesItsLookToo) {
  CheckedSeason game;
  ASSERT_THAT(InviteByName(game, 'A', {"Night Owls"}), IsOk());
  EXPECT_THAT(game.Join(2, "NightOwIs"), IsRefusal("name_taken", "reserved"));
  EXPECT_THAT(InviteByName(game, 'B', {"NightOwls"}), IsRefusal("name_taken", "invited"));
  EXPECT_THAT(InviteByName(game, 'B', {"Night Owls"}), IsOk());
  EXPECT_EQ(game.Join(2, "x", std::string(16, 'B'))->player().name(), "Night Owls");
}

TEST(NewNames, OneRefusalNamesEveryClashOfInvites) {
  CheckedSeason game;
  game.Enter({"Owls", "Larks"});
  const absl::Status refusal = InviteByName(game, 'A', {"owls", "Elm", "La rks", "E1m"});
  for (const char* clash : {"\"owls\" has already", "\"La rks\" looks", "\"E1m\" is given twice"}) {
    EXPECT_THAT(refusal, IsRefusal("name_taken", clash));
  }
}

TEST(NewNames, ARenameIsCheckedAgainstEveryoneElseAndFreesTheOldLook) {
  CheckedSeason game;
  game.Enter({"Night Owls", "Larks"});
  const auto rename = [&game](const std::string& player, const std::string& name) {
    v1::RenamePlayerRequest request;
    request.set_player(player);
    request.set_name(name);
    request.set_reason("asked for");
    return RenamePlayer(game.At(2), request).status();
  };
  EXPECT_THAT(rename("Larks", "NightOwls"), IsRefusal("name_taken"));
  EXPECT_THAT(rename("Larks", "\u2800"), IsRefusal("invalid_name"));
  EXPECT_THAT(rename("Night Owls", "NightOwls"), IsOk());
  EXPECT_THAT(rename("Larks", "Ibis"), IsOk());
  EXPECT_THAT(game.Join(2, "lbis"), IsRefusal("name_taken"));
  EXPECT_THAT(game.Join(2, "La rks"), IsOk());
}

// As an earlier release, or a registry with another version of ICU, may have logged them.
TEST(NewNames, StoredOnesStayAndPassTheAudit) {
  for (const uint32_t version : {1, 2}) {
    CheckedSeason game("", version);
    const std::vector<std::string> names = {"Team Rocket", "TeamRocket", "\u2800"};
    for (const std::string& name : names) {
      SeasonTransaction& txn = game.At(2);
      Address address{};
      address[0] = name.size();
      const Instant now = txn.Begin();
      ASSERT_THAT(txn.Conclude(DecideRegistration(game.season(), now, {name, address}), now),
                  IsOk());
    }
    EXPECT_EQ(game.Number("teamrocket"), 2_p);
    EXPECT_EQ(game.Number("\u2800"), 3_p);
  }
}

}  // namespace
}  // namespace darkforest::registry
