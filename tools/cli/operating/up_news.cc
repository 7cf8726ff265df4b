#include "tools/cli/operating/up_news.h"

#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "clients/cpp/client_options.h"
#include "common/base/enum_word.h"
#include "common/base/text.h"
#include "common/game/settings.h"
#include "common/system/host_port.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/standings_table.h"
#include "tools/pipes/bot_process.h"

namespace darkforest::cli {
namespace {

std::string Indented(absl::string_view lines) {
  lines = absl::StripSuffix(lines, "\n");
  return absl::StrCat("  ", absl::StrReplaceAll(lines, {{"\n", "\n  "}}), "\n");
}

// The line that lets a shell find this program, if it needs one.
std::string PathLine() {
  std::error_code unknown;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
  const std::string path = FromEnvironment("PATH");
  for (const absl::string_view entry : absl::StrSplit(path, ':')) {
    const std::filesystem::path found = absl::StrCat(entry, "/darkforest");
    if (std::filesystem::equivalent(found, folder / "darkforest", unknown)) return "";
  }
  return absl::StrCat("export PATH=", ShellWord(Printable(folder.string())), ":$PATH\n");
}

// Whether a client would speak TLS to a contest that has none.
bool NeedsPlaintext(const v1::Serving& serving) {
  const absl::StatusOr<HostPort> registry = HostPort::Parse(serving.registry());
  return registry.ok() && !registry->IsLoopback() && absl::StartsWith(serving.web_page(), "http:");
}

std::string NextSteps(const v1::Serving& serving) {
  const v1::SeasonSettings& settings = serving.season().settings();
  std::string lines = PathLine();
  if (!serving.trust_line().empty()) {
    absl::StrAppend(&lines,
                    "# Give each player this line. Their browser will ask to trust the page.\n",
                    serving.trust_line(), "\n");
  } else if (serving.registry() != kDefaultRegistry) {
    absl::StrAppend(&lines, "export DARKFOREST_REGISTRY=", ShellWord(serving.registry()), "\n");
  }
  if (NeedsPlaintext(serving)) lines += "export DARKFOREST_PLAINTEXT=1\n";
  Table steps({"", ""});
  if (settings.registration() == v1::REGISTRATION_INVITE) {
    absl::StrAppend(&lines, "darkforest invite create --count 10 --token-file ",
                    ShellWord(serving.admin_token_file()), "\n");
    steps.AddRow("darkforest register alice --invite CODE", "# join the season");
  } else {
    steps.AddRow("darkforest register alice", "# join the season");
  }
  if (TakesSubmissions(settings)) {
    steps.AddRow("darkforest new python mybot", "# start a bot");
    steps.AddRow("darkforest submit mybot", "# upload it, to be run here");
  }
  if (settings.matches().enabled() && settings.bots() != v1::BOTS_SUBMITTED) {
    steps.AddRow("darkforest play --live", "# play by keyboard");
    steps.AddRow("darkforest bot hunter", "# or let a house bot play for you");
  }
  steps.AddRow("darkforest status", "# see how you stand");
  steps.AddRow(serving.demo() ? "darkforest standings --by points" : "darkforest standings",
               "# and everyone else");
  return lines + steps.ToText();
}

std::string Banner(const v1::Serving& serving) {
  const v1::Season& season = serving.season();
  return absl::StrCat(
      "darkforest is up", serving.resumed() ? ", and carries on where it stopped" : "", ".\n\n",
      Indented(
          FormatFields({{"Season", absl::StrCat(season.settings().name(), " (",
                                                EnumWord(season.settings().mode()), "): ",
                                                serving.demo() && !serving.resumed()
                                                    ? "open to all, with house bots to play against"
                                                    : DescribeState(season))},
                        {"Watch it", serving.web_page()},
                        {"Registry", serving.registry()},
                        {"Match service", serving.match_service()},
                        {"Admin's token", serving.admin_token_file()}})),
      "\nIn another terminal:\n\n", Indented(NextSteps(serving)),
      "\nCtrl-C stops it, and the same command carries on.\n\n");
}

std::string Stamped(absl::string_view line) {
  return absl::StrCat(absl::FormatTime("%H:%M:%S  ", absl::Now(), absl::LocalTimeZone()), line);
}

}  // namespace

std::string FormatNews(const v1::UpNews& news) {
  if (news.has_serving()) return Banner(news.serving());
  if (news.has_standings()) {
    return absl::StrCat("\nStandings by ", EnumWord(news.standings().ranking()), ":\n",
                        Indented(StandingsTable(news.standings())), "\n");
  }
  if (news.has_outcome()) return Stamped("the season has " + DescribeState(news.outcome()));
  if (news.has_death()) {
    const v1::MatchDeath& death = news.death();
    return Stamped(absl::StrCat("match ", death.match(), ", tick ", death.tick(), ": ",
                                Printable(death.name()), " ",
                                DescribeDeath(death.cause(), death.killer())));
  }
  // A sequencer's random values come every few seconds, and would bury the other news.
  return news.event().has_random_set() ? "" : Stamped(DescribeEvent(news.event()));
}

}  // namespace darkforest::cli
