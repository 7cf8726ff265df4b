#include <string>

#include "absl/strings/str_format.h"
#include "common/base/enum_word.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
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
    v1::WatchEventsRequest request;
    request.set_after_event(after_);
    request.set_follow(follow_);
    const std::stop_token stop = context.CatchInterrupt();
    const absl::Status status = registry.WatchEvents(request, [&](const auto& run) {
      std::string lines;
      for (const v1::Event& event : run.events()) {
        absl::StrAppend(&lines, context.json() ? ToJson(event) : FormatEvent(event), "\n");
      }
      PrintLines(lines);
      return absl::OkStatus();
    });
    return follow_ && stop.stop_requested() ? absl::OkStatus() : status;
  }

  static std::string FormatEvent(const v1::Event& event) {
    return absl::StrFormat("%6d  %s  %s", event.number(),
                           FormatInstant(absl::FromUnixSeconds(event.time())),
                           DescribeEvent(event));
  }

  bool follow_ = false;
  uint64_t after_ = 0;
};

class MatchesCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--limit N", &limit_, "Only the newest N");
    return {.summary = "List a season's matches, newest first",
            .examples = {"darkforest matches --limit 10"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Viewer());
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

  uint32_t limit_ = 0;
};

}  // namespace

void AddHistoryCommands(CommandList& commands) {
  commands.Add<MatchesCommand>("matches");
  commands.Add<EventsCommand>("events");
}

}  // namespace darkforest::cli
