#include "services/registry/rating/skill.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <vector>

namespace darkforest {
namespace {

constexpr int64_t kOne = Skill::kOne;
// What the variance gains with each match, since an author may change a bot at any time.
constexpr int64_t kDrift = kOne / 250;
// A run of surprises in one direction, beyond what luck gives, shows that a bot has changed, and
// adds more.
constexpr int64_t kTrendMatches = 5;
constexpr int64_t kTrendOfLuck = kOne / 8;
constexpr int64_t kTrendGain = 16;
// Absence adds to the variance only up to a limit, so that it takes back luck and little more.
constexpr int64_t kDriftOfTheAbsent = kOne / 40;
constexpr int64_t kVarianceOfTheAbsent = kOne * 16 / 25;
// It keeps an estimate within 16 bits.
constexpr int64_t kLargestMean = 300 * kOne;

constexpr int64_t kPointsPerUnit = 100;
// It makes a newcomer's cautious rating 0.
constexpr int64_t kFirstEstimate = 600;
// It is reached in about 30 matches, after which playing more is no way to climb.
constexpr int64_t kLeastUncertainty = 55;

// e^-x, with 30 bits of fraction: two terms of the series for e^(-x / 1024), squared ten times.
int64_t ExpOfMinus(int64_t x) {
  constexpr int kBits = 30;
  static_assert(kOne << 10 == int64_t{1} << kBits);
  if (x > 20 * kOne) return 0;
  int64_t power = (int64_t{1} << kBits) - x + (x * x >> (kBits + 1));
  for (int i = 0; i < 10; ++i) power = power * power >> kBits;
  return power;
}

// The standard deviation, by Newton's method from above.
int64_t DeviationOf(const Skill& skill) {
  const int64_t square = skill.variance * kOne;
  int64_t root = 2 * kOne;
  while (root * root > square) root = (root + square / root) / 2;
  return root;
}

int64_t InPoints(int64_t units) {
  return (units * kPointsPerUnit + (units < 0 ? -kOne : kOne) / 2) / kOne;
}

// One step of a Kalman filter, in which a match weighs as much as two flags drawn at random.
// Returns how far the mean should move.
int64_t Learn(Skill& skill, int64_t expected, int64_t share) {
  const int64_t surprise = share - expected;
  const int64_t run = std::max<int64_t>(std::abs(skill.trend) - kTrendOfLuck, 0);
  const int64_t change = kDrift + kTrendGain * run * run / kOne;
  const int64_t before = std::min(skill.variance + change, Skill::kFirstVariance);
  const int64_t information = 2 * expected * (kOne - expected) / kOne;
  skill.variance = before * kOne / (kOne + before * information / kOne);
  skill.trend += (surprise - skill.trend) / kTrendMatches;
  return 2 * skill.variance * surprise / kOne;
}

}  // namespace

void LearnFromMatch(absl::Span<const SkillInMatch> bots) {
  int64_t best = std::numeric_limits<int64_t>::min();
  for (const SkillInMatch& bot : bots) best = std::max(best, bot.skill->mean);
  std::vector<int64_t> weights;
  weights.reserve(bots.size());
  int64_t all_weight = 0;
  int64_t all_score = 0;
  for (const SkillInMatch& bot : bots) {
    all_weight += weights.emplace_back(bot.seats * ExpOfMinus(best - bot.skill->mean));
    all_score += bot.score;
  }
  int64_t all_moves = 0;
  int64_t all_variance = 0;
  for (size_t i = 0; i < bots.size(); ++i) {
    Skill& skill = *bots[i].skill;
    const int64_t move =
        Learn(skill, weights[i] * kOne / all_weight, bots[i].score * kOne / all_score);
    skill.mean += move;
    if (bots[i].is_house_bot) continue;
    all_moves += move;
    all_variance += skill.variance;
  }
  // Were the players' moves not to cancel out, a few who meet only each other and house bots could
  // creep up the table together.
  for (const SkillInMatch& bot : bots) {
    Skill& skill = *bot.skill;
    if (!bot.is_house_bot) skill.mean -= all_moves * skill.variance / all_variance;
    skill.mean = std::clamp(skill.mean, -kLargestMean, kLargestMean);
  }
}

void LearnFromAbsence(Skill& skill, int64_t matches) {
  if (skill.variance >= kVarianceOfTheAbsent) return;
  skill.variance = std::min(skill.variance + matches * kDriftOfTheAbsent, kVarianceOfTheAbsent);
}

int64_t DrawSkill(const Skill& skill, Random& entropy) {
  // Twelve uniform draws add up to very nearly a normal one, with a variance of 1.
  int64_t normal = -6 * kOne;
  for (int i = 0; i < 12; ++i) normal += entropy.Below(kOne);
  return skill.mean + normal * DeviationOf(skill) / kOne;
}

Rating RatingOf(const Skill& skill) {
  return {.estimate = static_cast<int16_t>(kFirstEstimate + InPoints(skill.mean)),
          .uncertainty =
              static_cast<int16_t>(std::max(InPoints(DeviationOf(skill)), kLeastUncertainty))};
}

}  // namespace darkforest
