#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "common/base/bytes.h"
#include "common/base/enum_word.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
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
  return absl::StrCat(Counted(season.treasury(), "token"),
                      season.treasury() < reward ? ", too few to pay " : ", paying ", reward,
                      " to each new player");
}

std::string FormatSeason(const v1::Season& season) {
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
  fields.emplace_back("Check-ins", DescribeCheckInRules(settings));
  if (season.next_deadline() != 0) {
    fields.emplace_back("Next deadline", DescribeTime(season.next_deadline(), season.now()));
  }
  fields.emplace_back("Matches", DescribeMatchRules(settings.matches()));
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
            .details = "--json gives every setting.",
            .examples = {"darkforest season show", "darkforest season show --season 2 --json"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Registry());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse found, registry.GetSeason());
    context.Print(found, FormatSeason(found.season()));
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
}

}  // namespace darkforest::cli
