#include "tools/compare/tournament.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/random.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/files.h"
#include "services/registry/rating/ratings.h"
#include "tools/sim/lineup.h"
#include "tools/sim/match_pool.h"
#include "tools/sim/tally.h"

namespace darkforest {
namespace {

using Row = v1::TournamentReport::Entrant;

ProgramOptions PlayingOn(ProgramOptions programs) {
  programs.play_on = true;
  return programs;
}

// Orders the rows, and gives a rank to those that have a rating, are still in and finished a match.
void Rank(google::protobuf::RepeatedPtrField<Row>& rows) {
  const auto standing = [](const Row& row) {
    const bool is_ranked =
        row.uncertainty() > 0 && !row.withdrawn() && row.failures() < row.matches();
    return is_ranked ? std::optional(row.rating()) : std::nullopt;
  };
  std::sort(rows.begin(), rows.end(), [&](const Row& a, const Row& b) {
    return standing(a) == standing(b) ? a.name() < b.name() : standing(a) > standing(b);
  });
  for (int i = 0; i < rows.size() && standing(rows[i]); ++i) {
    const bool is_tied = i > 0 && rows[i].rating() == rows[i - 1].rating();
    rows[i].set_rank(is_tied ? rows[i - 1].rank() : i + 1);
  }
}

class Tournament {
 public:
  using OnMatch = absl::FunctionRef<void(const SimulatedMatch&, uint32_t round)>;

  Tournament(const Simulation& simulation, uint32_t seats, OnMatch on_match)
      : simulation_(simulation),
        seats_(seats),
        on_match_(on_match),
        pool_(simulation.settings, ThreadsFor(simulation.lineup, simulation.threads),
              PlayingOn(simulation.programs)),
        // Each match draws from the stream with its own number, which is never 0.
        seating_(SeedFromNumber(simulation.seed), 0),
        entrants_(simulation.lineup.size()) {}

  absl::StatusOr<v1::TournamentReport> Play() {
    if (!simulation_.replays.empty()) DF_RETURN_IF_ERROR(CreateFolder(simulation_.replays));
    // Otherwise every bot would be blamed for it.
    if (!simulation_.programs.logs.empty()) {
      DF_RETURN_IF_ERROR(CreateFolder(simulation_.programs.logs));
    }
    DF_RETURN_IF_ERROR(BuildBots());
    while (rounds_ < simulation_.matches && Remaining().size() > 1) DF_RETURN_IF_ERROR(PlayRound());
    return Report();
  }

 private:
  // A bot is known by its place in the simulation's lineup.
  using Group = std::vector<uint32_t>;

  struct Entrant {
    Row row;
    uint64_t points = 0;
    uint32_t hangs = 0;
    ConductTally conduct;
  };

  absl::Status BuildBots() {
    std::string reasons;
    for (size_t bot = 0; bot < entrants_.size(); ++bot) {
      const absl::Status built = pool_.Prepare(simulation_.lineup[bot]);
      if (built.ok()) continue;
      entrants_[bot].row.set_withdrawn(true);
      entrants_[bot].row.set_first_failure(std::string(built.message()));
      absl::StrAppend(&reasons, "\n", built.message());
    }
    if (Remaining().size() > 1) return absl::OkStatus();
    return Refusal(absl::StatusCode::kInvalidArgument, "too_few_bots",
                   "a tournament needs two bots that can play", reasons);
  }

  Group Remaining() const {
    Group bots;
    for (uint32_t bot = 0; bot < entrants_.size(); ++bot) {
      if (!entrants_[bot].row.withdrawn()) bots.push_back(bot);
    }
    return bots;
  }

  absl::Status PlayRound() {
    ++rounds_;
    std::vector<Group> groups = ratings_.SeatByRating(Remaining(), seats_, seating_);
    // With two seats a match, an odd bot out has nobody to be rated against.
    std::erase_if(groups, [](const Group& group) { return group.size() < 2; });
    const uint32_t first = matches_ + 1;
    const auto next = [&]() -> std::optional<MatchPlan> {
      if (matches_ + 1 - first == groups.size()) return std::nullopt;
      MatchPlan plan = {.number = ++matches_, .seed = simulation_.seed};
      for (const uint32_t bot : groups[plan.number - first]) {
        plan.lineup.push_back(simulation_.lineup[bot]);
      }
      if (!simulation_.replays.empty()) plan.replay = ReplayPath(simulation_.replays, plan.number);
      return plan;
    };
    return pool_.Play(next, [&](const SimulatedMatch& match) {
      Count(match, groups[match.plan.number - first]);
      on_match_(match, rounds_);
      return true;
    });
  }

  void Count(const SimulatedMatch& match, const Group& group) {
    std::vector<Ratings::Seat> scores;
    for (int seat = 0; seat < match.result.seats_size(); ++seat) {
      scores.push_back({.bot = group[seat], .score = match.result.seats(seat).score()});
      Entrant& entrant = entrants_[group[seat]];
      entrant.row.set_matches(entrant.row.matches() + 1);
      entrant.points += scores.back().score;
      entrant.conduct.Add(match, seat);
    }
    ratings_.AddMatch(rounds_, scores);

    for (const BotFailure& failure : match.failures) {
      Entrant& entrant = entrants_[group[failure.seat.value()]];
      if (entrant.row.failures() == 0) {
        entrant.row.set_first_failure(DescribeFailureToRepeat(match.plan, failure, simulation_));
      }
      entrant.row.set_failures(entrant.row.failures() + 1);
      if (failure.hung && ++entrant.hangs == kHangsToWithdraw) entrant.row.set_withdrawn(true);
    }
  }

  v1::TournamentReport Report() const {
    v1::TournamentReport report;
    report.set_rounds(rounds_);
    report.set_matches(matches_);
    report.set_seed(simulation_.seed);
    for (uint32_t bot = 0; bot < entrants_.size(); ++bot) {
      const Entrant& entrant = entrants_[bot];
      const Rating rating = ratings_.Of(bot);
      Row& row = *report.add_bots() = entrant.row;
      row.set_name(Printable(simulation_.lineup[bot]));
      row.set_rating(rating.cautious());
      row.set_estimate(rating.estimate);
      row.set_uncertainty(rating.uncertainty);
      row.set_mean_points(static_cast<double>(entrant.points) / std::max(row.matches(), 1U));
      if (IsProgram(simulation_.lineup[bot])) *row.mutable_program() = entrant.conduct.Report();
    }
    Rank(*report.mutable_bots());
    return report;
  }

  const Simulation& simulation_;
  const uint32_t seats_;
  OnMatch on_match_;
  MatchPool pool_;
  Random seating_;
  Ratings ratings_;
  std::vector<Entrant> entrants_;
  uint32_t rounds_ = 0;
  uint32_t matches_ = 0;
};

}  // namespace

absl::StatusOr<v1::TournamentReport> PlayTournament(
    const Simulation& simulation, uint32_t seats,
    absl::FunctionRef<void(const SimulatedMatch&, uint32_t round)> on_match) {
  return Tournament(simulation, seats, on_match).Play();
}

}  // namespace darkforest
