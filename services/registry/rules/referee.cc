#include "services/registry/rules/referee.h"

#include <string>

#include "absl/strings/ascii.h"
#include "common/base/status.h"
#include "common/game/names.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

constexpr int64_t kLargestAdjustment = 1'000'000'000;

// Fills in what every ruling on a player has.
absl::Status RuleOn(const Season& season, PlayerNumber player, absl::string_view reason,
                    auto& ruling) {
  DF_RETURN_IF_ERROR(CheckIsPlayer(season, player));
  DF_RETURN_IF_ERROR(CheckLength("a reason", reason));
  season.roster().SetPlayerAndName(ruling, player);
  ruling.set_reason(std::string(reason));
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckRulesAllow(const Season& season, absl::string_view ruling) {
  if (season.rules_version() >= 2) return absl::OkStatus();
  return NotNow("old_rules", "this season is played under rules 1, which have no ", ruling,
                "; a new season has");
}

absl::Status CheckResultsMayChange(const Season& season) {
  if (!season.finalised()) return absl::OkStatus();
  if (season.rules_version() < 2) return SeasonHasEnded();
  return NotNow("finalised", "the season has been finalised, so its results stand for good");
}

Decision DecideBan(const Season& season, PlayerNumber player, absl::string_view reason) {
  v1::Event event;
  DF_RETURN_IF_ERROR(RuleOn(season, player, reason, *event.mutable_banned()));
  DF_RETURN_IF_ERROR(CheckResultsMayChange(season));
  if (season.roster()[player].banned && season.rules_version() < 2) {
    return NotNow("banned", "that player is banned already");
  }
  return event;
}

Decision DecideUnban(const Season& season, PlayerNumber player, absl::string_view reason) {
  DF_RETURN_IF_ERROR(CheckRulesAllow(season, "unbans"));
  DF_RETURN_IF_ERROR(CheckResultsMayChange(season));
  v1::Event event;
  DF_RETURN_IF_ERROR(RuleOn(season, player, reason, *event.mutable_unbanned()));
  if (!season.roster()[player].banned) {
    return NotNow("not_banned", "\"", season.roster().NameOf(player),
                  "\" is not banned; check the name");
  }
  return event;
}

Decision DecideAdjustment(const Season& season, PlayerNumber player, int64_t points,
                          absl::string_view reason) {
  DF_RETURN_IF_ERROR(CheckRulesAllow(season, "adjustments"));
  DF_RETURN_IF_ERROR(CheckResultsMayChange(season));
  if (!season.settings().matches().enabled() && season.matches().empty()) {
    return NotNow("no_matches", "this season has no matches, and so no points to adjust");
  }
  if (points == 0 || points < -kLargestAdjustment || points > kLargestAdjustment) {
    return Invalid("invalid_points", "an adjustment gives or takes 1 to ", kLargestAdjustment,
                   " points");
  }
  v1::Event event;
  DF_RETURN_IF_ERROR(RuleOn(season, player, reason, *event.mutable_points_adjusted()));
  event.mutable_points_adjusted()->set_points(points);
  return event;
}

Decision DecideFinalising(const Season& season, absl::string_view reason) {
  DF_RETURN_IF_ERROR(CheckResultsMayChange(season));
  if (!season.ended()) {
    return NotNow("not_ended", "season ", season.id(),
                  " has not ended; finalise it after its end, or name another with --season");
  }
  DF_RETURN_IF_ERROR(CheckLength("a reason", reason));
  v1::Event event;
  v1::SeasonFinalised& finalised = *event.mutable_season_finalised();
  finalised.set_reason(std::string(reason));
  if (season.winner() != kNobody) {
    finalised.set_winner(season.winner().value());
    finalised.set_name(std::string(season.roster().NameOf(season.winner())));
  }
  return event;
}

Decision DecideRenaming(const Season& season, PlayerNumber player, absl::string_view name,
                        absl::string_view reason) {
  DF_RETURN_IF_ERROR(CheckRulesAllow(season, "renaming"));
  v1::Event event;
  v1::Renamed& renamed = *event.mutable_renamed();
  DF_RETURN_IF_ERROR(RuleOn(season, player, reason, renamed));
  renamed.set_old_name(renamed.name());
  DF_ASSIGN_OR_RETURN(*renamed.mutable_name(), CleanName(name));
  const PlayerNumber holder = season.roster().WithName(renamed.name());
  if (holder != kNobody && holder != player) {
    return Taken("name_taken", "a player is called \"", renamed.name(),
                 "\" already; choose another name");
  }
  return event;
}

Decision DecideAnnouncement(const Season& season, absl::string_view text) {
  DF_RETURN_IF_ERROR(CheckRulesAllow(season, "announcements"));
  text = absl::StripAsciiWhitespace(text);
  if (text.empty()) return Invalid("no_text", "an announcement needs some text");
  DF_RETURN_IF_ERROR(CheckLength("an announcement", text));
  v1::Event event;
  event.mutable_announced()->set_text(std::string(text));
  return event;
}

}  // namespace darkforest::registry
