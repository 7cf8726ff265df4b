#include "tools/organiser/team_list.h"

#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tools/organiser/csv.h"

namespace darkforest {
namespace {

using testing::ElementsAre;

std::vector<std::string> NamesIn(const std::string& text, const std::string& header = "") {
  const absl::StatusOr<TeamList> list = ParseTeamList(text, header);
  if (!list.ok()) return {list.status().ToString()};
  std::vector<std::string> names;
  for (const Team& team : list->teams) names.push_back(team.name);
  return names;
}

TEST(TeamList, ReadsAsSpreadsheetsSaveIt) {
  for (const char* text : {
           "name,email\n\"Ash, Elm\",a@x\n森林,b@x\n",
           "\uFEFFname,email\r\n\"Ash, Elm\",a@x\r\n森林,b@x",
           "EMAIL;Team Name\na@x;Ash, Elm\n;\n\nb@x; 森林 \n;\n",
           "Teams,,\n,,\n,Name,Email\n,\"Ash, Elm\",a@x\n,森林,\"b@x\nc@x\"\n",
           "sep=;\nTeam\nteam_name;email\nAsh, Elm;a@x\n森林\n",
           "team\temail\rAsh, Elm\ta@x\r森林\tb@x\r",
           "Teams\n\nName\nAsh, Elm\n森林\n",
           "Teams\n\"Ash, Elm\"\n森林\n",
           "```csv\nname\nAsh, Elm\nname\n森林\n```\n",
           "name,\n\"Ash, Elm\",\n森林,\n",
       }) {
    EXPECT_THAT(NamesIn(text), ElementsAre("Ash, Elm", "森林")) << text;
  }
}

TEST(TeamList, KeepsTheOtherColumns) {
  const TeamList list = ParseTeamList("Email,Team,Seat\na@x,\"The \"\"A\"\"\"").value();
  EXPECT_THAT(list.detail_headers, ElementsAre("Email", "Seat"));
  EXPECT_EQ(list.teams[0].name, "The \"A\"");
  EXPECT_THAT(list.teams[0].details, ElementsAre("a@x", ""));
}

TEST(TeamList, TwoColumnsOfNamesNeedAChoice) {
  const std::string text = "Name,Team\nAda,Ash\n";
  EXPECT_THAT(ParseTeamList(text), IsRefusal("invalid_team_list", "both \"Name\" and \"Team\""));
  EXPECT_THAT(NamesIn(text, "team"), ElementsAre("Ash"));
}

TEST(TeamList, NamesWhatIsWrongAndWhere) {
  EXPECT_THAT(ParseTeamList("Ash\nElm\n"), IsRefusal("invalid_team_list", "no column is headed"));
  EXPECT_THAT(ParseTeamList("name\nAsh\n\nASH\n"),
              IsRefusal("invalid_team_list", "line 4: \"ASH\" is also on line 2"));
  EXPECT_THAT(ParseTeamList("name,email\nAsh, Elm,a@x\n"),
              IsRefusal("invalid_team_list", "line 2: this row has more cells"));
  EXPECT_THAT(ParseTeamList("name,email\n,a@x\n"), IsRefusal("invalid_team_list", "line 2"));
  EXPECT_THAT(ParseTeamList("name\nAsh\n\"Elm\n"), IsRefusal("invalid_csv", "line 3"));
  EXPECT_THAT(ParseTeamList("name\nZo\xEB\n"), IsRefusal("wrong_encoding", "CSV UTF-8"));
  EXPECT_THAT(ParseTeamList("name,size\nAsh,3\nTotal,3\n"),
              IsRefusal("invalid_team_list", "line 3: \"Total\" looks like a sum"));
  EXPECT_THAT(ParseTeamList("name\n"), IsRefusal("invalid_team_list", "no teams"));
}

TEST(Csv, AFormulaStaysText) {
  EXPECT_EQ(CsvRow({"=1+1", "@x", "a;=1", "say \"hi\"", "7"}),
            "'=1+1,'@x,\"a;=1\",\"say \"\"hi\"\"\",7\n");
}

}  // namespace
}  // namespace darkforest
