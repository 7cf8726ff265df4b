#include "common/wording/wording.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "common/base/text.h"
#include "common/base/time_text.h"

namespace darkforest {

std::string Counted(int64_t count, absl::string_view noun, absl::string_view plural) {
  if (count == 1) return absl::StrCat("1 ", noun);
  return plural.empty() ? absl::StrCat(count, " ", noun, "s") : absl::StrCat(count, " ", plural);
}

std::string RoughSpan(int64_t seconds) {
  const absl::Duration span = absl::Seconds(seconds);
  const absl::Duration size = absl::AbsDuration(span);
  if (size >= absl::Hours(24)) return FormatSpan(absl::Trunc(span, absl::Hours(1)));
  if (size >= absl::Hours(1)) return FormatSpan(absl::Trunc(span, absl::Minutes(1)));
  return FormatSpan(span);
}

std::string DescribeTime(int64_t time, int64_t now) {
  const std::string instant = FormatInstant(absl::FromUnixSeconds(time));
  if (time == now) return instant + " (now)";
  return time > now ? absl::StrCat(instant, " (in ", RoughSpan(time - now), ")")
                    : absl::StrCat(instant, " (", RoughSpan(now - time), " ago)");
}

std::string DescribeOut(v1::OutCause cause) {
  switch (cause) {
    case v1::OUT_CAUSE_MISSED:
      return "missed the deadline";
    case v1::OUT_CAUSE_ROLL:
      return "rolled a 0";
    case v1::OUT_CAUSE_DEBUFF:
      return "checked in early and rolled the deadline into the past";
    case v1::OUT_CAUSE_BANNED:
      return "was banned";
    default:
      return "went out";
  }
}

std::string DescribeDeath(v1::DeathCause cause, absl::string_view killer) {
  switch (cause) {
    case v1::DEATH_CAUSE_ATTACK:
      return "was killed by " + Printable(killer);
    case v1::DEATH_CAUSE_MINE:
      return "stepped on a mine";
    case v1::DEATH_CAUSE_WATER:
      return "drowned";
    case v1::DEATH_CAUSE_VOID:
      return "walked into the void";
    case v1::DEATH_CAUSE_FOIL:
      return "was caught by the collapse";
    case v1::DEATH_CAUSE_REMOVED:
      return "went out of the season and was removed";
    default:
      return "died";
  }
}

bool IsProvisional(const v1::Season& season) {
  return season.state() == v1::SEASON_STATE_ENDED && season.finalised_at() == 0;
}

std::string DescribeStatus(const v1::Player& player) {
  if (player.active()) return player.banned() ? "banned" : "active";
  const bool banned_then = player.out_cause() == v1::OUT_CAUSE_BANNED;
  if (banned_then == player.banned()) return "out: " + DescribeOut(player.out_cause());
  return absl::StrCat(banned_then ? "unbanned, but" : "banned, and",
                      " out: ", DescribeOut(player.out_cause()));
}

std::string DescribeField(const v1::Season& season) {
  const std::string players = Counted(season.players(), "player");
  if (season.settings().mode() == v1::MODE_ARENA_ONLY) return players + " registered";
  return absl::StrCat(season.active_players(), " of ", players, " still in");
}

std::string DescribeState(const v1::Season& season) {
  switch (season.state()) {
    case v1::SEASON_STATE_UPCOMING:
      return absl::StrCat("starts in ", RoughSpan(season.settings().start() - season.now()),
                          ", with ", Counted(season.players(), "player"), " so far");
    case v1::SEASON_STATE_RUNNING:
      return absl::StrCat(season.paused() ? "running with rounds paused" : "running", ", ",
                          DescribeField(season), season.frozen_at() != 0 ? ", results frozen" : "");
    default:
      if (season.frozen_at() != 0 && season.winner().empty()) return "ended, results frozen";
      return absl::StrCat(season.winner().empty() ? "ended with no winner"
                                                  : "ended, won by " + Printable(season.winner()),
                          IsProvisional(season) ? " (provisional)" : "");
  }
}

std::string DescribeAwards(const google::protobuf::RepeatedPtrField<v1::Award>& awards) {
  constexpr size_t kNamed = 8;
  std::vector<v1::Award> best(awards.begin(), awards.end());
  std::ranges::sort(best, {}, [](const v1::Award& award) {
    return std::pair(-int64_t{award.points()}, award.player());
  });
  std::string text;
  for (size_t i = 0; i < std::min(best.size(), kNamed); ++i) {
    absl::StrAppend(&text, i > 0 ? ", " : "", Printable(best[i].name()), " +", best[i].points());
  }
  if (best.size() > kNamed) absl::StrAppend(&text, " and ", best.size() - kNamed, " more");
  return best.empty() ? "nobody scored" : text;
}

std::string DescribeCheckIn(const v1::CheckedIn& check_in, int64_t time) {
  const std::string roll =
      absl::StrCat("checked in", check_in.early_streak() > 0 ? " early" : "", " and rolled ",
                   check_in.outcome() > 0 ? "+" : "", check_in.outcome());
  if (check_in.out_cause() != v1::OUT_CAUSE_UNSPECIFIED) return roll + ", which disqualifies";
  return absl::StrCat(roll, "; next deadline in ", RoughSpan(check_in.deadline() - time));
}

}  // namespace darkforest
