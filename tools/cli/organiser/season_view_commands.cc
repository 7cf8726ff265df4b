#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "common/base/bytes.h"
#include "common/base/enum_word.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "common/game/settings.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/submission_fields.h"
#include "tools/cli/organiser/commands.h"

namespace darkforest::cli {
namespace {

std::string DescribeCheckInRules(const v1::SeasonSettings& settings) {
  if (settings.mode() == v1::MODE_ARENA_ONLY) return "none";
  const v1::CheckInSettings& rules = settings.check_in();
  return absl::StrFormat(
      "every %s ± up to %s, with %s of grace; %g%% of rolls disqualify%s",
      FormatSpan(absl::Seconds(rules.interval_seconds())),
      FormatSpan(absl::Seconds(rules.outcome_unit_seconds()) * rules.outcome_range()),
      FormatSpan(absl::Seconds(rules.grace_seconds())),
      100.0 * rules.disqualification_chance() / rules.precision(),
      rules.sequencer() ? "; each waits for the sequencer" : "");
}

std::string DescribeMatchRules(const v1::MatchSettings& rules) {
  if (!rules.enabled()) return "none";
  return absl::StrCat(
      rules.ticks(), " ticks of ", FormatSpan(absl::Milliseconds(rules.tick_ms())),
      rules.lockstep() ? " at most, in lockstep" : ", in " + EnumWord(rules.order()) + " order",
      ", with up to ", rules.max_seats(), " seats; the live board is for ",
      rules.live_board() == v1::LIVE_BOARD_PUBLIC ? "everyone" : "spectators");
}

std::string DescribeTreasury(const v1::Season& season) {
  const int64_t reward = season.settings().reward();
  return absl::StrCat(Counted(season.treasury(), "coin"),
                      season.treasury() < reward ? ", too few to pay " : ", paying ", reward,
                      " to each new player");
}

std::string CountConnected(const v1::ListPlayersResponse& list) {
  return absl::StrCat(std::ranges::count_if(list.players(), &v1::Attendance::connected), " of ",
                      Counted(list.players_size(), "player"));
}

std::string FormatPlayers(const v1::ListPlayersResponse& list, const v1::SeasonSettings& settings) {
  const bool submits = TakesSubmissions(settings);
  const bool connects = settings.bots() != v1::BOTS_SUBMITTED;
  // Drops the columns that mean nothing in this season.
  const auto shown = [&](std::vector<std::string> cells) {
    if (!connects) cells.erase(cells.begin() + 4, cells.begin() + 6);
    if (!submits) cells.erase(cells.begin() + 3);
    return cells;
  };
  Table table(
      shown({"Name", "Status", "Joined", ">Version", "Connected", "Last seen", ">Missed ticks"}));
  int submitted = 0;
  for (const v1::Attendance& line : list.players()) {
    const v1::Player& player = line.player();
    if (player.version() != 0) ++submitted;
    table.AddCells(
        shown({player.name(), player.banned() ? "banned" : (player.active() ? "active" : "out"),
               FormatInstant(absl::FromUnixSeconds(player.registered_at())),
               player.version() == 0 ? "none" : absl::StrCat(player.version()),
               line.connected() ? "yes" : "no",
               line.last_seen_at() == 0 ? "never"
                                        : FormatInstant(absl::FromUnixSeconds(line.last_seen_at())),
               line.ticks() == 0
                   ? ""
                   : absl::StrFormat("%.1f%%", 100.0 * line.missed_ticks() / line.ticks())}));
  }
  std::string text = table.ToText() + "\n";
  if (submits) {
    absl::StrAppend(&text, submitted, " of ", Counted(list.players_size(), "player"),
                    " with a submitted bot that plays.\n");
  }
  return connects ? text + CountConnected(list) + " connected." : text;
}

std::string FormatSeason(const v1::Season& season, const std::string& connected) {
  const v1::SeasonSettings& settings = season.settings();
  std::vector<std::pair<std::string, std::string>> fields = {
      {"Season", absl::StrCat(season.id(), ", ", settings.name())},
      {"State", DescribeState(season)},
      {"Mode", EnumWord(settings.mode())},
      {"Registration", EnumWord(settings.registration())},
      {"Start", DescribeTime(settings.start(), season.now())}};
  if (const int64_t end = season.ended_at() != 0 ? season.ended_at() : settings.end()) {
    fields.emplace_back("End", DescribeTime(end, season.now()));
  }
  if (settings.has_rounds()) {
    fields.emplace_back("Rounds", absl::StrCat("it ends after ", settings.rounds()));
  }
  if (season.frozen_at() != 0) {
    fields.emplace_back("Frozen since", DescribeTime(season.frozen_at(), season.now()));
  } else if (settings.freeze_seconds() > 0 && season.ended_at() == 0) {
    fields.emplace_back("Freeze",
                        FormatSpan(absl::Seconds(settings.freeze_seconds())) + " before the end");
  }
  if (!connected.empty()) fields.emplace_back("Connected", connected);
  fields.emplace_back("Check-ins", DescribeCheckInRules(settings));
  if (season.next_deadline() != 0) {
    fields.emplace_back("Next deadline", DescribeTime(season.next_deadline(), season.now()));
  }
  fields.emplace_back("Matches", DescribeMatchRules(settings.matches()));
  std::ranges::move(SubmissionFields(season), std::back_inserter(fields));
  if (!season.waiting_for().empty()) fields.emplace_back("Waiting", season.waiting_for());
  fields.emplace_back("So far", absl::StrCat(Counted(season.matches(), "match", "matches"), " in ",
                                             Counted(season.rounds(), "round")));
  if (settings.mode() != v1::MODE_ARENA_ONLY || season.treasury() > 0) {
    fields.emplace_back("Treasury", DescribeTreasury(season));
  }
  fields.emplace_back("Log", absl::StrCat(Counted(season.head().event(), "event"), ", head ",
                                          ToHex(season.head().head())));
  return FormatFields(fields);
}

class SeasonShowCommand : public Command {
  Usage Describe(CLI::App& /*app*/) override {
    return {.summary = "Show how a season stands, and its main settings",
            .details = "--json gives every setting. The admin also sees how many are connected.",
            .examples = {"darkforest season show", "darkforest season show --season 2 --json"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Registry());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse found, registry.GetSeason());
    std::string connected;
    if (found.caller_role() == v1::ROLE_ADMIN && !context.json() &&
        found.season().settings().matches().enabled() &&
        found.season().settings().bots() != v1::BOTS_SUBMITTED) {
      DF_ASSIGN_OR_RETURN(const v1::ListPlayersResponse players, registry.AllPlayers());
      connected = CountConnected(players);
    }
    context.Print(found, FormatSeason(found.season(), connected));
    return absl::OkStatus();
  }
};

class PlayersCommand : public Command {
  Usage Describe(CLI::App& /*app*/) override {
    return {.summary = "List who has joined, and whether their bots are there",
            .details =
                "A bot is connected if it waited for a seat in the last 16 seconds, or collected "
                "its seat in a running match. Missed ticks are those of scored matches that it "
                "began alive and had no chain accepted in.",
            .examples = {"darkforest players"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::ListPlayersResponse list, registry.AllPlayers());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, registry.GetSeason());
    context.Print(list, list.players().empty() ? "Nobody has joined yet."
                                               : FormatPlayers(list, shown.season().settings()));
    return absl::OkStatus();
  }
};

class SeasonListCommand : public Command {
  Usage Describe(CLI::App& /*app*/) override {
    return {.summary = "List the seasons",
            .examples = {"darkforest season list"},
            .reach = Reach::kStranger};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.WholeRegistry());
    DF_ASSIGN_OR_RETURN(const v1::ListSeasonsResponse list, registry.AllSeasons());
    Table table({">Season", "Name", "Mode", "Registration", "State"});
    for (const v1::Season& season : list.seasons()) {
      table.AddRow(season.id(), season.settings().name(), EnumWord(season.settings().mode()),
                   EnumWord(season.settings().registration()), DescribeState(season));
    }
    context.Print(list, list.seasons().empty()
                            ? "No seasons yet. `darkforest season create FILE` opens one."
                            : table.ToText());
    return absl::OkStatus();
  }
};

}  // namespace

void AddSeasonViewCommands(CommandList& commands) {
  commands.Add<SeasonShowCommand>("season show");
  commands.Add<SeasonListCommand>("season list");
  commands.Add<PlayersCommand>("players");
}

}  // namespace darkforest::cli
