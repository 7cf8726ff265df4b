#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/system/open_files.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/operating/commands.h"
#include "tools/load/load.h"

namespace darkforest::cli {
namespace {

constexpr absl::string_view kLoadWarning =
    " The players stay in the season for good, so use one made for the purpose, with open "
    "registration. One address may register 2,000 at once unless it is a --trusted-proxy.";

absl::Status CheckCount(absl::string_view option, uint32_t count, uint32_t most) {
  if (count >= 1 && count <= most) return absl::OkStatus();
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_option", option, " takes 1 to ",
                 most);
}

absl::StatusOr<load::Target> FindLoadTarget(const Context& context) {
  DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Stranger());
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse found, registry.GetSeason());
  if (found.season().settings().registration() != v1::REGISTRATION_OPEN ||
      found.season().state() == v1::SEASON_STATE_ENDED) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "registration_closed", "season ",
                   found.season().id(),
                   " does not admit everyone; create one for the load with "
                   "registration = \"open\"");
  }
  return load::Target{registry.address(), found.season()};
}

std::string DescribeLoad(const v1::LoadReport& report) {
  std::vector<std::pair<std::string, std::string>> fields = {
      {"seconds", absl::StrFormat("%.1f", report.seconds())}};
  const auto add = [&](const char* label, uint64_t count, bool with_rate = false) {
    if (count == 0) return;
    fields.emplace_back(
        label, with_rate ? absl::StrFormat("%d, or %.0f a second", count, count / report.seconds())
                         : absl::StrCat(count));
  };
  const auto add_reasons = [&](const char* label, const auto& counts) {
    const std::map<std::string, uint32_t> sorted(counts.begin(), counts.end());
    const std::string list = absl::StrJoin(sorted, ", ", absl::PairFormatter(": "));
    fields.emplace_back(label, list.empty() ? "none" : list);
  };
  add("registered", report.registered());
  add("check-ins", report.check_ins(), true);
  add("seats taken", report.seats_taken());
  add("still playing", report.playing());
  add("reconnections", report.reconnections());
  add("views", report.views(), true);
  add("views missed", report.views_missed());
  add("chains accepted", report.chains_accepted());
  add("chains late", report.chains_late());
  add("survivals", report.survivals());
  add("deaths", report.deaths());
  add_reasons("retries", report.retries());
  add_reasons("failures", report.failures());
  return FormatFields(fields);
}

absl::Status PrintLoad(const Context& context, const v1::LoadReport& report) {
  context.Print(report, DescribeLoad(report));
  if (report.failures().empty()) return absl::OkStatus();
  return Refusal(absl::StatusCode::kAborted, "load_failed", "the first failure was ",
                 report.first_failure());
}

class LoadPlayCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--bots N", &bots_, "How many bots");
    AddOption(app, "--for SPAN", &span_, "How long they play");
    return {.summary = "Play matches with many bots",
            .details = absl::StrCat(
                "Each bot registers, checks in when grace opens, plays on a connection of its own, "
                "and takes its seat again after any break. Ctrl-C ends the run early.",
                kLoadWarning),
            .examples = {"darkforest load play --season Rehearsal --bots 300 --for 5m"},
            .reach = Reach::kStranger};
  }

  absl::Status Run(Context& context) override {
    // Each bot needs a local port, and one IP address has only about this many.
    DF_RETURN_IF_ERROR(CheckCount("--bots", bots_, 25'000));
    DF_ASSIGN_OR_RETURN(const load::Target target, FindLoadTarget(context));
    RaiseOpenFileLimit();
    const std::stop_token stop = context.CatchInterrupt();
    DF_ASSIGN_OR_RETURN(const auto swarm, load::Swarm::Start(target, bots_));
    SleepUnlessStopped(span_, stop);
    return PrintLoad(context, swarm->Report());
  }

  uint32_t bots_ = 100;
  absl::Duration span_ = absl::Minutes(1);
};

class LoadCheckInsCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--players N", &players_, "How many players");
    AddOption(app, "--in-flight N", &in_flight_, "How many calls at a time");
    return {.summary = "Register many players, and time one check-in of each",
            .details = absl::StrCat("The seconds are those of the check-ins alone.", kLoadWarning),
            .examples = {"darkforest load check-ins --season Rehearsal --players 2000"},
            .reach = Reach::kStranger};
  }

  absl::Status Run(Context& context) override {
    DF_RETURN_IF_ERROR(CheckCount("--players", players_, limits::kPlayersPerSeason));
    DF_RETURN_IF_ERROR(CheckCount("--in-flight", in_flight_, limits::kStreamsPerConnection));
    DF_ASSIGN_OR_RETURN(const load::Target target, FindLoadTarget(context));
    const std::stop_token stop = context.CatchInterrupt();
    std::vector<std::string> tokens;
    DF_ASSIGN_OR_RETURN(const v1::LoadReport arrivals,
                        load::RegisterPlayers(target, players_, in_flight_, tokens, stop));
    if (tokens.size() < players_) return PrintLoad(context, arrivals);
    DF_ASSIGN_OR_RETURN(v1::LoadReport report,
                        load::CheckInPlayers(target, tokens, in_flight_, stop));
    report.set_registered(arrivals.registered());
    for (const auto& [reason, count] : arrivals.retries()) {
      (*report.mutable_retries())[reason] += count;
    }
    return PrintLoad(context, report);
  }

  uint32_t players_ = 2000;
  uint32_t in_flight_ = 256;
};

class LoadPracticeCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "ADDRESS", &address_, "The match service's HOST:PORT")->required();
    AddOption(app, "--matches N", &matches_, "How many matches side by side");
    AddOption(app, "--seats N", &seats_, "How many seats each has");
    AddOption(app, "--for SPAN", &span_, "How long to play");
    return {.summary = "Play practice matches as fast as a match service answers",
            .details =
                "A contest's match service wants a player's token in DARKFOREST_TOKEN; one "
                "started with --practice-only wants none.",
            .examples = {"darkforest load practice 127.0.0.1:7411 --for 10s"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const std::string token, TokenFromEnvironment());
    DF_ASSIGN_OR_RETURN(
        const MatchClient server,
        MatchClient::Connect(address_, {.token = token, .stop = context.CatchInterrupt()}));
    v1::PracticeSetup setup;
    setup.set_matches(matches_);
    setup.set_own_seats(seats_);
    setup.set_auto_reset(true);
    DF_ASSIGN_OR_RETURN(const v1::LoadReport report, load::Practise(server, setup, span_));
    return PrintLoad(context, report);
  }

  std::string address_;
  uint32_t matches_ = 32;
  uint32_t seats_ = 32;
  absl::Duration span_ = absl::Seconds(10);
};

}  // namespace

void AddLoadCommands(CommandList& commands) {
  commands.Add<LoadPlayCommand>("load play");
  commands.Add<LoadCheckInsCommand>("load check-ins");
  commands.Add<LoadPracticeCommand>("load practice");
}

}  // namespace darkforest::cli
