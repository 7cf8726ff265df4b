#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "common/base/enum_word.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/game/frozen.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/freeze_note.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/spectator/commands.h"

namespace darkforest::cli {
namespace {

class EventsCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "-f,--follow", &follow_, "Stay for new events, through restarts, until Ctrl-C");
    AddOption(app, "--after N", &after_, "Start after the event with this number");
    return {.summary = "Print a season's public log",
            .details = "With --json, each event is one line.",
            .examples = {"darkforest events --follow", "darkforest events --after 120 --json"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Viewer());
    DF_RETURN_IF_ERROR(NoteAnyFreeze(registry));
    v1::WatchEventsRequest request;
    request.set_after_event(after_);
    request.set_follow(follow_);
    const std::stop_token stop = context.CatchInterrupt();
    announced_ = after_;
    const absl::Status status = registry.WatchEvents(request, [&](const auto& run) {
      std::string lines;
      for (const v1::Event& event : run.events()) {
        absl::StrAppend(&lines, context.json() ? ToJson(event) : FormatEvent(event), "\n");
      }
      PrintLines(lines);
      // A stream that waits at a freeze still gets keep-alives. A failure is made up for by the
      // next.
      if (run.events().empty()) PrintHeldAnnouncements(registry, context).IgnoreError();
      return absl::OkStatus();
    });
    if (status.ok()) return PrintHeldAnnouncements(registry, context);
    return follow_ && stop.stop_requested() ? absl::OkStatus() : status;
  }

  // Announcements pass a freeze ahead of the log, and come again in their place once it lifts.
  absl::Status PrintHeldAnnouncements(const RegistryClient& registry, const Context& context) {
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, registry.GetSeason());
    if (!IsFrozenFor(shown)) return absl::OkStatus();
    for (const v1::Event& event : shown.season().announcements()) {
      if (event.number() <= std::max(announced_, shown.season().head().event())) continue;
      // A script relies on the lines of JSON having no gap or repeat.
      context.json() ? PrintNote(FormatEvent(event)) : PrintLines(FormatEvent(event));
      announced_ = event.number();
    }
    return absl::OkStatus();
  }

  static std::string FormatEvent(const v1::Event& event) {
    return absl::StrFormat("%6d  %s  %s", event.number(),
                           FormatInstant(absl::FromUnixSeconds(event.time())),
                           DescribeEvent(event));
  }

  bool follow_ = false;
  uint64_t after_ = 0;
  uint64_t announced_ = 0;
};

// The cells "Points", "Missed ticks" and "Fate" for the player with this number.
std::vector<std::string> OutcomeCells(const v1::Match& match, uint32_t player) {
  const auto& seats = match.seats();
  const int seat = std::ranges::find(seats, player, &v1::Seat::player) - seats.begin();
  if (match.state() != v1::MATCH_STATE_SCORED || seat >= match.result().seats_size()) {
    return {"", "", match.void_reason()};
  }
  const auto award = std::ranges::find(match.awards(), player, &v1::Award::player);
  const v1::SeatResult& ending = match.result().seats(seat);
  const v1::Death& death = ending.death();
  const bool has_killer =
      death.has_killer_seat() && std::cmp_less(death.killer_seat(), seats.size());
  return {absl::StrCat(award == match.awards().end() ? 0 : award->points()),
          seat < match.missed_ticks_size() ? absl::StrCat(match.missed_ticks(seat)) : "-",
          ending.has_death()
              ? absl::StrCat(DescribeDeath(death.cause(),
                                           has_killer ? seats[death.killer_seat()].name() : ""),
                             " in tick ", death.tick())
              : "alive at the end"};
}

class MatchesCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--limit N", &limit_, "Only the newest N");
    AddOption(app, "--player NAME", &player_, "Only this player's, with how each went for them");
    AddOption(app, "--mine", &mine_, "The same for your own");
    return {.summary = "List a season's matches, newest first",
            .examples = {"darkforest matches --limit 10", "darkforest matches --mine"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    if (mine_ || !player_.empty()) return ListOfPlayer(context);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Viewer());
    DF_RETURN_IF_ERROR(NoteAnyFreeze(registry));
    DF_ASSIGN_OR_RETURN(const v1::ListMatchesResponse list, registry.AllMatches({}, limit_));
    Table table({">Match", ">Round", "Opened", ">Seats", "State", "Result"});
    for (const v1::Match& match : list.matches()) {
      table.AddRow(match.number(), match.round(),
                   FormatInstant(absl::FromUnixSeconds(match.opened_at())), match.seats_size(),
                   EnumWord(match.state()),
                   match.state() == v1::MATCH_STATE_SCORED ? DescribeAwards(match.awards())
                                                           : match.void_reason());
    }
    context.Print(list, list.matches().empty() ? "No matches yet." : table.ToText());
    return absl::OkStatus();
  }

  absl::Status ListOfPlayer(const Context& context) const {
    if (mine_ && !player_.empty()) {
      return absl::InvalidArgumentError("--mine and --player both say whose matches; give one");
    }
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, mine_ ? context.Player() : context.Viewer());
    if (!mine_) DF_RETURN_IF_ERROR(NoteAnyFreeze(registry));
    v1::GetPlayerRequest who;
    who.set_player(Printable(player_));
    DF_ASSIGN_OR_RETURN(const v1::GetPlayerResponse found, registry.GetPlayer(who));
    v1::ListMatchesRequest request;
    request.set_player(found.player().address());
    DF_ASSIGN_OR_RETURN(const v1::ListMatchesResponse list, registry.AllMatches(request, limit_));
    Table table({">Match", ">Round", ">Seats", "State", ">Points", ">Missed ticks", "Fate"});
    for (const v1::Match& match : list.matches()) {
      std::vector<std::string> cells = OutcomeCells(match, found.player().number());
      cells.insert(cells.begin(), {absl::StrCat(match.number()), absl::StrCat(match.round()),
                                   absl::StrCat(match.seats_size()), EnumWord(match.state())});
      table.AddCells(std::move(cells));
    }
    context.Print(list, list.matches().empty() ? "No matches yet." : table.ToText());
    return absl::OkStatus();
  }

  uint32_t limit_ = 0;
  std::string player_;
  bool mine_ = false;
};

}  // namespace

void AddHistoryCommands(CommandList& commands) {
  commands.Add<MatchesCommand>("matches");
  commands.Add<EventsCommand>("events");
}

}  // namespace darkforest::cli
