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
           "team,email\n\"Ash, Elm\",a@x\n森林,b@x\n",
           "\uFEFFteam,email\r\n\"Ash, Elm\",a@x\r\n森林,b@x",
           "EMAIL;Team Name\na@x;Ash, Elm\n;\n\nb@x; 森林 \n;\n",
           "Teams,,\n,,\n,Team,Email\n,\"Ash, Elm\",a@x\n,森林,\"b@x\nc@x\"\n",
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
  const std::string text = "Team,Team name\n1,Ash\n";
  EXPECT_THAT(ParseTeamList(text), IsRefusal("invalid_team_list", "\"Team\" and \"Team name\""));
  EXPECT_THAT(NamesIn(text, "team_name"), ElementsAre("Ash"));
}

TEST(TeamList, FindsTheTeamsAmongAFormsQuestions) {
  for (const std::string header : {"What is your team called?", "Team Name (max 20 characters)",
                                   "Name of the team *", "Your team's name", "Teams"}) {
    const std::string text = "Username,Name,Team captain's name," + header + "\na@x.io,Ada,Bo,Ash";
    EXPECT_THAT(NamesIn(text), ElementsAre("Ash")) << header;
    EXPECT_EQ(ParseTeamList(text).value().name_header, header);
  }
}

TEST(TeamList, NeverGuessesAtAColumnThatMayHoldPeople) {
  for (const char* text :
       {"Name,Email\nAda Byron,a@x.io\n", "Teams\nName,Squad\nAda Byron,Ash\n",
        "Username\nada@example.org\n", "Team,Size\nAsh,2\nAda <ada@example.org>,1\n",
        "Team leader,Size\nAda Byron,2\n"}) {
    EXPECT_THAT(ParseTeamList(text), IsRefusal("invalid_team_list", "--column")) << text;
  }
  EXPECT_THAT(NamesIn("Name,Email\nAda,a@x.io\n", "name"), ElementsAre("Ada"));
  EXPECT_THAT(NamesIn("Teams\nh@ck\nThe Team\nTotal Recall\n"),
              ElementsAre("h@ck", "The Team", "Total Recall"));
}

TEST(TeamList, OneRefusalNamesEveryClash) {
  const auto list =
      ParseTeamList("Team\nRed Fox\nRedFox\nR\u0435d Fox\nElm\nELM\nOak\nOak\u2800\n");
  for (const char* clash : {"line 3: \"RedFox\" looks like \"Red Fox\" on line 2",
                            "line 4: ", "line 6: \"ELM\" is also on line 5", "line 8: "}) {
    EXPECT_THAT(list, IsRefusal("invalid_team_list", clash));
  }
}

TEST(TeamList, ComesBackAsItWasSaved) {
  const CsvStyle excel = ParseTeamList("\uFEFFTeam;Mail\r\nAsh;a@x\r\n").value().style;
  EXPECT_EQ(CsvStart(excel) + CsvRow({"a", "b"}, excel), "\uFEFFa;b\r\n");
  const CsvStyle tabs = ParseTeamList("Team\tMail\nAsh\ta@x\n").value().style;
  EXPECT_EQ(CsvStart(tabs) + CsvRow({"a", "b"}, tabs), "a\tb\n");
}

TEST(TeamList, NamesWhatIsWrongAndWhere) {
  EXPECT_THAT(ParseTeamList("Ash\nElm\n"), IsRefusal("invalid_team_list", "no column is headed"));
  EXPECT_THAT(ParseTeamList("name\nAsh\n\nASH\n"),
              IsRefusal("invalid_team_list", "line 4: \"ASH\" is also on line 2"));
  EXPECT_THAT(ParseTeamList("team,email\nAsh, Elm,a@x\n"),
              IsRefusal("invalid_team_list", "line 2: this row has more cells"));
  EXPECT_THAT(ParseTeamList("team,email\n,a@x\n"), IsRefusal("invalid_team_list", "line 2"));
  EXPECT_THAT(ParseTeamList("name\nAsh\n\"Elm\n"), IsRefusal("invalid_csv", "line 3"));
  EXPECT_THAT(ParseTeamList("name\nZo\xEB\n"), IsRefusal("wrong_encoding", "CSV UTF-8"));
  EXPECT_THAT(ParseTeamList("team,size\nAsh,3\nTotal,3\n"),
              IsRefusal("invalid_team_list", "line 3: \"Total\" looks like a sum"));
  EXPECT_THAT(ParseTeamList("Team;Mail\nAsh;a@x\nTotal: 1;\n"),
              IsRefusal("invalid_team_list", "line 3: \"Total: 1\" looks like a sum"));
  EXPECT_THAT(ParseTeamList("Team\n\u2800\n"), IsRefusal("invalid_name", "line 2"));
  EXPECT_THAT(ParseTeamList("name\n"), IsRefusal("invalid_team_list", "no teams"));
}

TEST(Csv, AFormulaStaysText) {
  EXPECT_EQ(CsvRow({"=1+1", "@x", "a;=1", "say \"hi\"", "7"}),
            "'=1+1,'@x,\"a;=1\",\"say \"\"hi\"\"\",7\n");
}

TEST(Csv, ExcelIsKeptFromConvertingAName) {
  for (const std::string name : {"007", "1-2", "1e5", "=1+1", "TRUE", "March 1"}) {
    EXPECT_EQ(CsvRow({ExcelText(name)}, kExcelCsv), "\"=\"\"" + name + "\"\"\"\r\n");
  }
  EXPECT_EQ(CsvRow({ExcelText("team 1"), ExcelText("森林"), "-40"}), "team 1,森林,-40\n");
  EXPECT_EQ(ExcelText(R"(="&A1&")"), R"(="=""&A1&""")");
}

}  // namespace
}  // namespace darkforest
