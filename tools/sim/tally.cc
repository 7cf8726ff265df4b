#include "tools/sim/tally.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "common/base/check.h"
#include "common/base/students_t.h"
#include "common/base/text.h"
#include "tools/sim/lineup.h"

namespace darkforest {

void ConductTally::Add(const SimulatedMatch& match, int seat) {
  const Conduct& conduct = match.conduct[seat];
  if (counts_.refused() == 0 && conduct.refused > 0) {
    counts_.set_first_refusal(absl::StrCat("match ", match.plan.number, ", seat ", seat, ", tick ",
                                           conduct.first_refusal_tick.value(), ": ",
                                           conduct.first_refusal));
  }
  counts_.set_refused(counts_.refused() + conduct.refused);
  counts_.set_slow_ticks(counts_.slow_ticks() + conduct.slow_ticks);
  for (const uint32_t micros : conduct.think_micros) ++think_times_[micros];
  timed_ += conduct.think_micros.size();
}

v1::ProgramReport ConductTally::Report() const {
  v1::ProgramReport report = counts_;
  uint64_t quicker = 0;
  for (const auto& [micros, answers] : think_times_) {
    if (quicker <= timed_ / 2) report.set_median_think_ms(micros / 1000.0);
    report.set_worst_think_ms(micros / 1000.0);
    quicker += answers;
  }
  return report;
}

v1::SimMatch ReportOnMatch(const SimulatedMatch& match) {
  v1::SimMatch report;
  report.set_match(match.plan.number);
  report.set_seed(match.plan.seed);
  report.set_ticks(match.result.ticks());
  for (int seat = 0; seat < match.result.seats_size(); ++seat) {
    const v1::SeatResult& ending = match.result.seats(seat);
    v1::SimMatch::Seat& row = *report.add_seats();
    row.set_bot(Printable(match.plan.lineup[seat]));
    row.set_points(ending.score());
    row.set_kills(ending.kills());
    if (ending.has_death()) *row.mutable_death() = ending.death();
    if (!IsProgram(match.plan.lineup[seat])) continue;
    ConductTally conduct;
    conduct.Add(match, seat);
    *row.mutable_program() = conduct.Report();
  }
  return report;
}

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

void Tally::Add(const SimulatedMatch& match) {
  Add(match.result);
  for (Totals& bot : bots_) {
    if (!IsProgram(match.plan.lineup[bot.seats.front()])) continue;
    if (!bot.conduct) bot.conduct.emplace();
    for (const int seat : bot.seats) bot.conduct->Add(match, seat);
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
  if (bot.conduct) *report.mutable_program() = bot.conduct->Report();
  for (int cause = v1::DEATH_CAUSE_ATTACK; cause <= v1::DeathCause_MAX; ++cause) {
    if (bot.endings[cause] == 0) continue;
    v1::DeathShare& share = *report.add_deaths();
    share.set_cause(static_cast<v1::DeathCause>(cause));
    share.set_share(bot.endings[cause] / entries);
  }
  return report;
}

}  // namespace darkforest
