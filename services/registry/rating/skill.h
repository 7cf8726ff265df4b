#pragma once

#include <cstdint>

#include "absl/types/span.h"
#include "common/base/random.h"
#include "services/registry/rating/rating.h"

// The model behind ratings. A match's flags are one pie, of which a seat with skill r expects the
// share e^r / (the sum of e^r over all seats). What is known of r is a normal distribution.
//
// Stored seasons are audited against these digits, so a change needs a new version of the rules.
namespace darkforest {

struct Skill {
  // The numbers below are in fixed point.
  static constexpr int64_t kOne = 1 << 20;
  static constexpr int64_t kFirstVariance = 4 * kOne;

  int64_t mean = 0;
  int64_t variance = kFirstVariance;
  // The running mean of how far the bot's share has been above what was expected.
  int64_t trend = 0;
};

// All the seats that one bot had in a match.
struct SkillInMatch {
  Skill* skill = nullptr;
  bool is_house_bot = false;
  int64_t seats = 1;
  int64_t score = 0;
};

// Moves each skill toward what the match showed. Someone must have scored, and one bot must be a
// player. The players' moves add up to nothing.
void LearnFromMatch(absl::Span<const SkillInMatch> bots);

// Makes a skill less sure, for having missed so many matches.
void LearnFromAbsence(Skill& skill, int64_t matches);

// A skill that the bot may well have.
int64_t DrawSkill(const Skill& skill, Random& entropy);

Rating RatingOf(const Skill& skill);

}  // namespace darkforest
