#include "tools/web/points_history.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace darkforest::web {

void PointsHistory::Add(const v1::Match& match) {
  if (match.state() == v1::MATCH_STATE_RUNNING || match.number() < oldest_missing_) return;
  if (!counted_.insert(match.number()).second) return;
  while (counted_.erase(oldest_missing_) > 0) ++oldest_missing_;
  last_ended_ = std::max(last_ended_, match.ended_at());
  for (const v1::Award& award : match.awards()) {
    gains_[award.player()].push_back({match.ended_at(), award.points()});
  }
}

v1::PointsChart PointsHistory::Chart(const v1::ListStandingsResponse& standings,
                                     int64_t start) const {
  // The first time comes before every gain, so that each line starts from nothing.
  const int64_t first = start - 1;
  const int64_t span = std::max<int64_t>(last_ended_ - first, 1);
  const int64_t steps = std::min<int64_t>(span, kMostTimes - 1);
  v1::PointsChart chart;
  for (int64_t step = 0; step <= steps; ++step) chart.add_times(first + span * step / steps);

  for (const v1::Standing& standing : standings.standings()) {
    const auto gains = gains_.find(standing.player().number());
    if (gains == gains_.end()) continue;
    v1::PointsChart::Line& line = *chart.add_lines();
    line.set_name(standing.player().name());
    std::vector<int64_t> points(chart.times_size());
    for (const Gain& gain : gains->second) {
      const auto when = std::lower_bound(chart.times().begin(), chart.times().end(), gain.time);
      points[when - chart.times().begin()] += gain.points;
    }
    std::partial_sum(points.begin(), points.end(), points.begin());
    line.mutable_points()->Assign(points.begin(), points.end());
    if (chart.lines_size() == kMostLines) break;
  }
  return chart;
}

}  // namespace darkforest::web
