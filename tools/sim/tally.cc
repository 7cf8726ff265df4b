#include "tools/sim/tally.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "common/base/check.h"

namespace darkforest {
namespace {

// How many standard errors a 95% interval reaches, to within half a percent.
double StudentsT(uint32_t degrees_of_freedom) {
  constexpr double kFew[] = {12.706, 4.303, 3.182, 2.776, 2.571};
  if (degrees_of_freedom <= std::size(kFew)) return kFew[degrees_of_freedom - 1];
  const double n = degrees_of_freedom;
  return 1.96 + 2.372 / n + 2.823 / (n * n) + 2.556 / (n * n * n);
}

}  // namespace

Tally::Tally(const std::vector<std::string>& lineup) {
  for (size_t seat = 0; seat < lineup.size(); ++seat) {
    auto bot = std::ranges::find(bots_, lineup[seat], &Totals::name);
    if (bot == bots_.end()) bot = bots_.insert(bot, {.name = lineup[seat]});
    bot->seats.push_back(seat);
  }
}

void Tally::Add(const v1::MatchResult& result) {
  ++matches_;
  for (Totals& bot : bots_) {
    DF_CHECK(bot.seats.back() < result.seats_size());
    absl::uint128 points = 0;
    for (const int seat : bot.seats) {
      const v1::SeatResult& ending = result.seats(seat);
      points += ending.score();
      bot.kills += ending.kills();
      ++bot.endings.at(ending.death().cause());
    }
    bot.points += points;
    bot.squared_points += points * points;
  }
}

v1::SimReport Tally::Report() const {
  DF_CHECK(matches_ > 0);
  v1::SimReport report;
  report.set_matches(matches_);
  for (const Totals& bot : bots_) *report.add_bots() = ReportOn(bot);
  return report;
}

v1::BotReport Tally::ReportOn(const Totals& bot) const {
  const double entries = static_cast<double>(matches_) * bot.seats.size();
  v1::BotReport report;
  report.set_name(bot.name);
  report.set_seats(bot.seats.size());
  report.set_mean_points(static_cast<double>(bot.points) / entries);
  if (matches_ > 1) {
    const auto spread =
        static_cast<double>(bot.squared_points * matches_ - bot.points * bot.points);
    const double standard_error = std::sqrt(spread / (matches_ - 1)) / entries;
    report.set_margin(standard_error * StudentsT(matches_ - 1));
  }
  report.set_survival(bot.endings[v1::DEATH_CAUSE_UNSPECIFIED] / entries);
  report.set_mean_kills(bot.kills / entries);
  for (int cause = v1::DEATH_CAUSE_ATTACK; cause <= v1::DeathCause_MAX; ++cause) {
    if (bot.endings[cause] == 0) continue;
    v1::DeathShare& share = *report.add_deaths();
    share.set_cause(static_cast<v1::DeathCause>(cause));
    share.set_share(bot.endings[cause] / entries);
  }
  return report;
}

}  // namespace darkforest
