#include "tools/compare/comparison.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "common/base/text.h"
#include "tools/compare/paired_difference.h"
#include "tools/sim/match_pool.h"
#include "tools/sim/tally.h"

namespace darkforest {
namespace {

constexpr size_t kLossesListed = 5;

class PairedRun {
 public:
  PairedRun(const Simulation& simulation, const std::string& old_bot)
      : simulation_(simulation),
        old_bot_(old_bot),
        new_tally_({simulation.lineup.front()}),
        old_tally_({old_bot}) {}

  std::optional<MatchPlan> NextPlan() {
    if (begun_ / 2 == simulation_.matches) return std::nullopt;
    MatchPlan plan = {simulation_.lineup, static_cast<uint32_t>(begun_ / 2 + 1), simulation_.seed};
    if (begun_++ % 2 == 1) plan.lineup.front() = old_bot_;
    return plan;
  }

  // Takes the matches in the order of their plans. Returns whether this one completes a pair.
  bool Add(const SimulatedMatch& match) {
    const uint32_t points = match.result.seats(0).score();
    if (!new_points_) {
      new_tally_.Add(match);
      new_points_ = points;
      return false;
    }
    old_tally_.Add(match);
    const Pair pair = {match.plan.number, *new_points_, points};
    new_points_.reset();
    difference_.Add(pair.difference());
    if (pair.difference() < 0) losses_.push_back(pair);
    return true;
  }

  bool may_stop() const { return difference_.may_stop(); }

  v1::Comparison Report() {
    v1::Comparison report;
    *report.mutable_means() = new_tally_.Report();
    *report.mutable_means()->add_bots() = old_tally_.Report().bots(0);
    report.mutable_means()->set_seed(simulation_.seed);
    report.set_difference(difference_.mean());
    if (const std::optional<double> margin = difference_.margin()) report.set_margin(*margin);
    report.set_verdict(Verdict());
    std::ranges::sort(losses_, {},
                      [](const Pair& pair) { return std::pair(pair.difference(), pair.match); });
    losses_.resize(std::min(losses_.size(), kLossesListed));
    for (const Pair& pair : losses_) {
      v1::Comparison::Loss& loss = *report.add_worst();
      loss.set_match(pair.match);
      loss.set_new_points(pair.new_points);
      loss.set_old_points(pair.old_points);
      loss.set_command(Printable(
          CommandToRepeat({simulation_.lineup, pair.match, simulation_.seed}, simulation_)));
    }
    return report;
  }

 private:
  struct Pair {
    double difference() const { return static_cast<double>(new_points) - old_points; }

    uint32_t match = 0;
    uint32_t new_points = 0;
    uint32_t old_points = 0;
  };

  v1::Comparison::Verdict Verdict() const {
    if (difference_.all_zero()) return v1::Comparison::VERDICT_SAME;
    if (!difference_.is_clear()) return v1::Comparison::VERDICT_UNCLEAR;
    return difference_.mean() > 0 ? v1::Comparison::VERDICT_BETTER : v1::Comparison::VERDICT_WORSE;
  }

  const Simulation& simulation_;
  const std::string& old_bot_;
  uint64_t begun_ = 0;
  Tally new_tally_;
  Tally old_tally_;
  // The first half of a pair, until the second comes.
  std::optional<uint32_t> new_points_;
  PairedDifference difference_;
  std::vector<Pair> losses_;
};

}  // namespace

absl::StatusOr<v1::Comparison> CompareBots(const Simulation& simulation, const std::string& old_bot,
                                           absl::FunctionRef<void()> on_pair) {
  std::vector<std::string> bots = simulation.lineup;
  bots.push_back(old_bot);
  MatchPool pool(simulation.settings, ThreadsFor(bots, simulation.threads), simulation.programs);
  for (const std::string& bot : bots) DF_RETURN_IF_ERROR(pool.Prepare(bot));

  PairedRun run(simulation, old_bot);
  absl::Status failure;
  const auto take = [&](const SimulatedMatch& match) {
    failure = CheckNoBotFailed(match, simulation);
    if (!failure.ok()) return false;
    if (run.Add(match)) on_pair();
    return !run.may_stop();
  };
  DF_RETURN_IF_ERROR(pool.Play([&] { return run.NextPlan(); }, take));
  DF_RETURN_IF_ERROR(failure);
  return run.Report();
}

}  // namespace darkforest
