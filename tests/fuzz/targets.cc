#include "tests/fuzz/targets.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/check.h"
#include "common/base/status.h"
#include "common/game/bot_files.h"
#include "common/game/limits.h"
#include "common/game/map.h"
#include "common/game/names.h"
#include "common/game/settings.h"
#include "darkforest/v1/match_service.pb.h"
#include "services/match/engine/chain.h"
#include "services/match/replay/playback.h"
#include "services/match/replay/replay.h"
#include "tests/tools/audit/history.h"
#include "tests/tools/bot_files/archives.h"
#include "tools/audit/export_file.h"
#include "tools/bot_files/bot_files.h"
#include "tools/organiser/season_file.h"
#include "tools/organiser/season_template.h"
#include "tools/organiser/team_list.h"

namespace darkforest::fuzz {
namespace {

using Examples = std::vector<std::string>;

constexpr absl::Time kNow = absl::FromUnixSeconds(1'800'000'000);
constexpr absl::string_view kSectionBreak = "<section>";

// As text, or else as a message.
absl::Status ParseChain(absl::string_view input) {
  absl::StatusOr<Chain> chain = Chain::Parse(input, limits::kSteps);
  if (v1::Chain message; !chain.ok() && message.ParseFromString(std::string(input))) {
    chain = Chain::FromProto(message, limits::kSteps);
  }
  if (chain.ok()) DF_CHECK(Chain::Parse(chain->ToText(), limits::kSteps) == chain);
  return chain.status();
}

Examples Chains() {
  const auto steps =
      TextProto<v1::Chain>("steps { turn: DIRECTION_UP } steps { fire: 1 } steps { walk: true }");
  return {"tl;s0;tu;w", " TR ; s-1;", steps.SerializeAsString()};
}

absl::Status ParseMap(absl::string_view input) {
  DF_ASSIGN_OR_RETURN(const Map map, Map::Parse(input));
  DF_CHECK(Map::Parse(map.ToText()).value().cells() == map.cells());
  return absl::OkStatus();
}

Examples Maps() { return {"GTG\nGWG", "\xEF\xBB\xBF 000\r\n0g0\r\n000\r\n\r\n"}; }

absl::Status ParseReplay(absl::string_view input) {
  DF_ASSIGN_OR_RETURN(const Replay replay, DecodeReplay(input));
  return VerifyReplay(replay);
}

Examples Replays() { return {audit::HonestHistory().replays.at(1)}; }

// A replay's sections before they are packed, since no mutation of a file gets past its checksum.
absl::Status ParseReplayContents(absl::string_view input) {
  const std::vector<std::string> sections = absl::StrSplit(input, kSectionBreak);
  Replay replay;
  TickLog::Columns columns;
  if (sections.size() != 1 + columns.size() || !replay.header.ParseFromString(sections.front())) {
    return absl::InvalidArgumentError("not the sections of a replay");
  }
  std::copy(sections.begin() + 1, sections.end(), columns.begin());
  DF_ASSIGN_OR_RETURN(replay.ticks,
                      TickLog::FromColumns(std::move(columns), input.size(), limits::kSteps));
  return ParseReplay(EncodeReplay(replay));
}

Examples ReplayContents() {
  const Replay replay = DecodeReplay(Replays().front()).value();
  return {absl::StrCat(replay.header.SerializeAsString(), kSectionBreak,
                       absl::StrJoin(replay.ticks.columns(), kSectionBreak))};
}

absl::Status ParseSeasonFile(absl::string_view input) {
  // A season file can name a map, which must not lead to this machine's files.
  std::string text(input);
  std::ranges::replace(text, '/', '_');
  DF_ASSIGN_OR_RETURN(const GivenSettings given, ParseGivenSettings(text, "no such folder", kNow));
  DF_ASSIGN_OR_RETURN(const v1::SeasonSettings settings, CompleteSettings(given.settings));
  DF_CHECK(CompleteSettings(settings).ok());
  return absl::OkStatus();
}

Examples SeasonFiles() {
  return {"name = 'A'\nstart = 2030-01-01T00:00:00Z\nmode = 'forever'\n[matches]\ntick = '1m30s'\n",
          FormatSeasonFile(CompleteSettings(AdriftTemplate(kNow)).value(), kNow),
          FormatSeasonFile(CompleteSettings(CtfTemplate(kNow)).value(), kNow)};
}

absl::Status ParseTeams(absl::string_view input) {
  DF_ASSIGN_OR_RETURN(const TeamList list, ParseTeamList(input));
  for (const Team& team : list.teams) {
    DF_CHECK(CleanName(team.name).ok() && team.details.size() == list.detail_headers.size());
  }
  return absl::OkStatus();
}

Examples TeamLists() {
  return {"Team,Email\nann,a@example.org\n\"b, \"\"c\"\"\",\n",
          "\xEF\xBB\xBFTeam;Town\r\n\r\nZo\xC3\xAB;Ys\r\n", "Team\tSize\nann\t3\n"};
}

absl::Status ParseExport(absl::string_view input) {
  return audit::Audit(std::string(input)).status();
}

// The events of a record are judged before its head, so the second example, which is one record,
// lets mutated events reach the rules.
Examples Exports() {
  registry::TestSeason game("mode: MODE_LAST_STANDING");
  game.Enter({"alice", "bob", "carol"});
  game.Rolls(1090, "alice", 4);
  game.Rolls(1091, "bob", 2);
  game.Rolls(1200, "bob", 0);
  return {audit::HonestHistory().Export(), audit::History(game, {}).Export()};
}

absl::Status ParseBotArchive(absl::string_view input) {
  constexpr int64_t kLimit = 1 << 16;
  DF_ASSIGN_OR_RETURN(const GatheredBot bot, UnpackBot("bot.zip", input, kLimit));
  DF_CHECK(CheckBotFiles(bot.files, kLimit, limits::kUploadFiles).ok());
  return absl::OkStatus();
}

Examples BotArchives() {
  const std::vector<Packed> folder = {{"a/bot.toml", "build = 'make'\r\nrun = './bot'\r\n"},
                                      {"a/.gitignore", "*.log\n!b/c\n/d/\n"},
                                      {"a/b/go.sh", "#!/bin/sh\r\n"},
                                      {"a/.venv/l", "b", AE_IFLNK}};
  return {ArchiveOf(Packing::kZip, folder), ArchiveOf(Packing::kTar, folder),
          ArchiveOf(Packing::kTarGz, {{"./Main.java", "class Main {}"}})};
}

}  // namespace

std::vector<Target> AllTargets() {
  return {{"chain", ParseChain, Chains},
          {"map", ParseMap, Maps},
          {"replay", ParseReplay, Replays},
          {"replay_contents", ParseReplayContents, ReplayContents},
          {"season_file", ParseSeasonFile, SeasonFiles},
          {"team_list", ParseTeams, TeamLists},
          {"export", ParseExport, Exports},
          {"bot_archive", ParseBotArchive, BotArchives}};
}

}  // namespace darkforest::fuzz
