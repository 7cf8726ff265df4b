#include <cstdint>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/organiser/commands.h"
#include "tools/cli/organiser/consent.h"

namespace darkforest::cli {
namespace {

class SeasonFundCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "AMOUNT", &amount_, "How much to add")->required();
    return {.summary = "Add to the treasury, which pays each new player's reward",
            .examples = {"darkforest season fund 100"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::FundTreasuryRequest request;
    request.set_amount(amount_);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::FundTreasuryResponse funded, registry.FundTreasury(request));
    context.Print(funded, absl::StrCat("The treasury holds ",
                                       Counted(funded.season().treasury(), "coin"), "."));
    return absl::OkStatus();
  }

  int64_t amount_ = 0;
};

// Such as "Season 2, Spring Cup: ended, won by alice".
std::string NameAndState(const v1::Season& season) {
  return absl::StrCat("Season ", season.id(), ", ", Printable(season.settings().name()), ": ",
                      DescribeState(season));
}

class SeasonEndCommand : public Command {
  Usage Describe(CLI::App& app) override {
    consent_.AddOptionTo(app);
    return {.summary = "End a forever or arena_only season, for good",
            .details =
                "A match that is running is played out for no points. To let it count, use "
                "`season pause` and wait for it first.",
            .examples = {"darkforest season end"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse before, registry.GetSeason());
    const v1::Season& season = before.season();
    if (season.state() != v1::SEASON_STATE_ENDED &&
        season.settings().mode() != v1::MODE_LAST_STANDING) {
      DF_RETURN_IF_ERROR(consent_.Ask(NameAndState(season) + ".\nEnd it now, for good?"));
    }
    v1::EndSeasonRequest request;
    request.set_season(season.id());
    DF_ASSIGN_OR_RETURN(const v1::EndSeasonResponse ended, registry.EndSeason(request));
    context.Print(
        ended,
        absl::StrCat(
            "Season ", season.id(), ": ", DescribeState(ended.season()), ".",
            IsProvisional(ended.season())
                ? absl::StrCat("\nTo make the results final: darkforest season finalise --season ",
                               season.id())
                : ""));
    return absl::OkStatus();
  }

  Consent consent_;
};

class SeasonFinaliseCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--reason TEXT", &reason_, "Anything to add, for the public log");
    consent_.AddOptionTo(app);
    return {.summary = "Make an ended season's results final",
            .details =
                "Until then they are provisional, and `ban`, `unban`, `adjust` and "
                "`match void` can change them. It also lifts a freeze.",
            .examples = {"darkforest season finalise"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse before, registry.GetSeason());
    if (IsProvisional(before.season())) {
      DF_RETURN_IF_ERROR(
          consent_.Ask(NameAndState(before.season()) + ".\nMake these results final, for good?"));
    }
    v1::FinaliseSeasonRequest request;
    request.set_season(before.season().id());
    request.set_reason(reason_);
    DF_ASSIGN_OR_RETURN(const v1::FinaliseSeasonResponse after, registry.FinaliseSeason(request));
    context.Print(after, NameAndState(after.season()) + ". The results are final.");
    return absl::OkStatus();
  }

  std::string reason_;
  Consent consent_;
};

class SeasonExtendCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "SPAN", &length_, "By how much, such as 30m")->required();
    AddOption(app, "--reason TEXT", &reason_, "Why, for the public log");
    return {
        .summary = "Give more time: move an arena_only season's end, or else every deadline",
        .details =
            "The registry moves deadlines by itself after its own outages, but not after one that "
            "it cannot see, such as a broken network. It never moves an end by itself.",
        .examples = {"darkforest season extend 2h --reason 'the venue lost its uplink'"},
        .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::GrantOutageRequest request;
    request.set_length_seconds(absl::ToInt64Seconds(length_));
    request.set_reason(reason_);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::GrantOutageResponse granted, registry.GrantOutage(request));
    const v1::Season& season = granted.season();
    const std::string later = " later by " + FormatSpan(absl::Seconds(request.length_seconds()));
    context.Print(
        granted,
        season.settings().has_end()
            ? absl::StrCat("Moved the end", later, ", to ",
                           DescribeTime(season.settings().end(), season.now()), ".")
            : absl::StrCat("Moved ", Counted(season.active_players(), "deadline"), later, "."));
    return absl::OkStatus();
  }

  absl::Duration length_;
  std::string reason_;
};

class HoldRoundsCommand : public Command {
 public:
  explicit HoldRoundsCommand(bool paused) : paused_(paused) {}

 private:
  Usage Describe(CLI::App& /*app*/) override {
    return {.summary = paused_ ? "Open no new rounds; running matches and deadlines go on"
                               : "Let new rounds open again",
            .examples = {paused_ ? "darkforest season pause" : "darkforest season resume"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::HoldRoundsRequest request;
    request.set_paused(paused_);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::HoldRoundsResponse held, registry.HoldRounds(request));
    context.Print(
        held, paused_ ? "No round opens until `darkforest season resume`." : "Rounds open again.");
    return absl::OkStatus();
  }

  const bool paused_;
};

class MatchVoidCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "MATCH", &match_, "The match's number")->required();
    AddOption(app, "--reason TEXT", &reason_, "Why, for the public log");
    return {.summary = "Abandon a running match or take back a scored one, so that nobody scores",
            .details =
                "A scored match can be voided until the season is finalised. The tables, the "
                "ratings and the winner follow.",
            .examples = {"darkforest match void 12 --reason 'the map was wrong'"},
            .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    v1::VoidMatchRequest request;
    request.set_match(match_);
    request.set_reason(reason_);
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::VoidMatchResponse voided, registry.VoidMatch(request));
    context.Print(voided, absl::StrCat("Match ", match_, " is void."));
    return absl::OkStatus();
  }

  uint32_t match_ = 0;
  std::string reason_;
};

class ReplayPruneCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--older-than SPAN", &age_, "Only those of matches scored longer ago than this")
        ->required();
    return {
        .summary = "Delete a season's old replays, for good",
        .details = "An audit cannot re-run a match whose replay is gone, so `export season` first.",
        .examples = {"darkforest replay prune --older-than 30d"},
        .reach = Reach::kAdmin};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Admin());
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse found, registry.GetSeason());
    DF_ASSIGN_OR_RETURN(const std::vector<int64_t> steps, Steps(registry, found.season()));
    v1::PruneReplaysResponse pruned;
    for (const int64_t before : steps) {
      v1::PruneReplaysRequest request;
      request.set_season(found.season().id());
      request.set_before(before);
      const uint32_t so_far = pruned.pruned();
      DF_ASSIGN_OR_RETURN(pruned, registry.PruneReplays(request));
      pruned.set_pruned(so_far + pruned.pruned());
    }
    context.Print(pruned, absl::StrCat("Deleted ", Counted(pruned.pruned(), "replay"), "."));
    return absl::OkStatus();
  }

  // The times to prune up to, in turn. Every other call waits while the registry deletes, so it is
  // given about a thousand matches at a time.
  absl::StatusOr<std::vector<int64_t>> Steps(const RegistryClient& registry,
                                             const v1::Season& season) const {
    constexpr uint32_t kMatchesPerStep = 1000;
    const int64_t last = season.now() - absl::ToInt64Seconds(age_);
    std::vector<int64_t> steps;
    for (uint32_t number = kMatchesPerStep; number <= season.matches(); number += kMatchesPerStep) {
      v1::ListMatchesRequest request;
      request.set_season(season.id());
      request.set_match(number);
      DF_ASSIGN_OR_RETURN(const v1::ListMatchesResponse found, registry.ListMatches(request));
      for (const v1::Match& match : found.matches()) {
        if (match.has_replay() && match.ended_at() < last) steps.push_back(match.ended_at());
      }
    }
    steps.push_back(last);
    return steps;
  }

  absl::Duration age_;
};

}  // namespace

void AddSeasonControlCommands(CommandList& commands) {
  commands.Add<SeasonFundCommand>("season fund");
  commands.Add<HoldRoundsCommand>("season pause", /*paused=*/true);
  commands.Add<HoldRoundsCommand>("season resume", /*paused=*/false);
  commands.Add<SeasonExtendCommand>("season extend");
  commands.Add<SeasonEndCommand>("season end");
  commands.Add<SeasonFinaliseCommand>("season finalise");
  commands.Add<MatchVoidCommand>("match void");
  commands.Add<ReplayPruneCommand>("replay prune");
}

}  // namespace darkforest::cli
