#include "services/registry/rating/ratings.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

using testing::ElementsAre;
using testing::SizeIs;
using testing::UnorderedElementsAre;

constexpr uint32_t kSeats = 10;
constexpr uint32_t kSeeds = 20;

// Bots that win flags in proportion to their strength, ten at a time, which is about as much luck
// as a real match has. House bots of one kind fill each match.
class Field {
 public:
  Field(uint64_t seed, std::vector<uint32_t> given)
      : strengths(std::move(given)), versions(strengths.size()), random_(SeedFromNumber(seed)) {}

  // Plays rounds with the players numbered from `first` to before `end`.
  void Play(int rounds, uint32_t first, uint32_t end) {
    std::vector<uint32_t> online(end - first);
    std::iota(online.begin(), online.end(), first);
    for (int i = 0; i < rounds; ++i) {
      ++round_;
      for (const auto& group : ratings.SeatByRating(online, kSeats, random_)) PlayMatch(group);
    }
  }
  void Play(int rounds) { Play(rounds, 0, strengths.size()); }

  uint32_t RankOf(uint32_t player) const {
    uint32_t rank = 1;
    for (uint32_t other = 0; other < strengths.size(); ++other) {
      if (ratings.Of(other).cautious() > ratings.Of(player).cautious()) ++rank;
    }
    return rank;
  }

  std::vector<uint32_t> strengths;
  std::vector<uint16_t> versions;
  Ratings ratings;

 private:
  void PlayMatch(const std::vector<uint32_t>& players) {
    constexpr uint32_t kHouseStrength = 3;
    std::vector<Ratings::Seat> seats(kSeats, {.is_house_bot = true});
    std::vector<uint32_t> sums(kSeats, kHouseStrength);
    for (size_t seat = 0; seat < players.size(); ++seat) {
      seats[seat] = {.bot = players[seat], .version = versions[players[seat]]};
      sums[seat] = strengths[players[seat]];
    }
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    for (int half = 0; half < 2; ++half) {
      seats[std::ranges::upper_bound(sums, random_.Below(sums.back())) - sums.begin()].score += 10;
    }
    ratings.AddMatch(round_, seats);
  }

  Random random_;
  uint32_t round_ = 0;
};

// Ten weak players, ten middling and ten strong, about as far apart as wanderer, gunner and hunter.
std::vector<uint32_t> ThreeClasses() {
  std::vector<uint32_t> strengths(10, 1);
  strengths.resize(20, 5);
  strengths.resize(30, 80);
  return strengths;
}

TEST(Ratings, FollowTheModelInRealNumbers) {
  Skill strong = {.mean = 3 * Skill::kOne / 2};
  Skill weak;
  LearnFromMatch({{.skill = &strong, .score = 1}, {.skill = &weak, .seats = 2, .score = 3}});
  const double expected = std::exp(1.5) / (std::exp(1.5) + 2);
  const double variance = 1 / (1 / 4.0 + 2 * expected * (1 - expected));
  EXPECT_NEAR(strong.variance, variance * Skill::kOne, 20);
  EXPECT_NEAR(strong.mean, (1.5 + 2 * variance * (0.25 - expected)) * Skill::kOne, 20);
  EXPECT_NEAR(RatingOf(strong).uncertainty, 100 * std::sqrt(variance), 0.5);
}

// Stored seasons are audited against these digits. Add a version of the rules to change them.
TEST(Ratings, KeepTheirDigits) {
  Field field(1, ThreeClasses());
  field.Play(20);
  field.Play(20, 3, 28);
  std::vector<int> digits;
  for (const uint32_t player : {0, 15, 25, 29}) {
    digits.push_back(field.ratings.Of(player).estimate);
    digits.push_back(field.ratings.Of(player).uncertainty);
  }
  EXPECT_THAT(digits, ElementsAre(434, 80, 550, 55, 811, 55, 805, 80));
}

TEST(Ratings, NeedTwoPlayersAndAFlag) {
  Ratings ratings;
  ratings.AddMatch(1, {{.bot = 1, .score = 20}, {.bot = 1, .is_house_bot = true}});
  ratings.AddMatch(2, {{.bot = 1}, {.bot = 2}});
  EXPECT_FALSE(ratings.Of(1).is_rated());
  EXPECT_THAT(ratings.AddMatch(3, {{.bot = 1, .score = 1}, {.bot = 2}}), ElementsAre(1, 2));
  EXPECT_GT(ratings.Of(1).cautious(), ratings.Of(2).cautious());
}

TEST(Ratings, CountAWinOverAStrongKindOfHouseBotForMore) {
  const auto house = [](uint32_t kind, uint32_t score) { return Ratings::Seat{kind, true, score}; };
  Ratings ratings;
  for (uint32_t round = 1; round <= 5; ++round) {
    ratings.AddMatch(round, {{.bot = 1}, {.bot = 2}, house(0, 0), house(1, 9), house(1, 0)});
  }
  ratings.AddMatch(6, {{.bot = 3, .score = 9}, {.bot = 4}, house(0, 0)});
  ratings.AddMatch(6, {{.bot = 5, .score = 9}, {.bot = 6}, house(1, 0)});
  EXPECT_GT(ratings.Of(5).estimate, ratings.Of(3).estimate);
}

TEST(Ratings, GiveNothingForBeingAloneOnline) {
  int places_gained = 0;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    Field field(seed, ThreeClasses());
    field.Play(30);
    const Rating before = field.ratings.Of(0);
    field.Play(100, 0, 1);
    EXPECT_EQ(field.ratings.Of(0), before);

    // Two of the middle class have the server to themselves for twice as long as everyone played.
    places_gained += field.RankOf(10) + field.RankOf(11);
    const Rating asleep = field.ratings.Of(12);
    field.Play(60, 10, 12);
    EXPECT_EQ(field.ratings.Of(12), asleep);
    places_gained -= field.RankOf(10) + field.RankOf(11);
    EXPECT_GT(std::min(field.RankOf(10), field.RankOf(11)), 10) << seed;
  }
  EXPECT_LT(places_gained / (2.0 * kSeeds), 0.5);
}

TEST(Ratings, DoNotCreepUpAmongBotsThatMeetOnlyEachOther) {
  Field field(1, {30, 30});
  field.Play(5000);
  int sum = 0;
  for (int round = 0; round < 500; ++round) {
    field.Play(1);
    sum += field.ratings.Of(0).estimate + field.ratings.Of(1).estimate;
  }
  EXPECT_NEAR(sum / 1000.0, 600, 15);
}

TEST(Ratings, GiveNothingForGoingOfflineWhileAhead) {
  double mean_rank = 0;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    // Among equals, the first player leaves as soon as luck puts them in the lead.
    Field field(seed, std::vector<uint32_t>(10, 5));
    do {
      field.Play(1);
    } while (field.RankOf(0) > 1);
    field.Play(30, 1, 10);
    mean_rank += field.RankOf(0) / double{kSeeds};
  }
  EXPECT_GE(mean_rank, 5.5);
}

TEST(Ratings, KeepAStrongBotThatIsAwayAboveTheWeak) {
  Field field(1, ThreeClasses());
  field.Play(30);
  field.Play(500, 0, 29);
  EXPECT_EQ(field.ratings.Of(29).uncertainty, 80);
  EXPECT_LE(field.RankOf(29), 12);
}

TEST(Ratings, RecogniseABotThatImprovesWithinTwentyMatches) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    Field field(seed, ThreeClasses());
    field.Play(100);
    ASSERT_GT(field.RankOf(0), 15) << seed;
    field.strengths[0] = field.strengths.back();
    field.Play(20);
    // There are now eleven strong players.
    EXPECT_LE(field.RankOf(0), 11) << seed;
  }
}

TEST(Ratings, SeatLikeWithLikeInEvenMatches) {
  Field field(1, ThreeClasses());
  field.Play(60);
  Random entropy(SeedFromNumber(1));
  const auto groups = field.ratings.SeatByRating({20, 0, 21, 1, 22, 2, 23}, 4, entropy);
  ASSERT_THAT(groups, ElementsAre(SizeIs(4), SizeIs(3)));
  EXPECT_THAT(groups[0], testing::IsSupersetOf({0, 1, 2}));
  EXPECT_THAT(field.ratings.SeatByRating({98, 99}, 4, entropy),
              ElementsAre(UnorderedElementsAre(98, 99)));
}

TEST(Ratings, SubmittingOverAndOverGainsNoRank) {
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    // Equal bots, with the same luck in each field. In two of them, one author swaps versions.
    const std::vector<uint32_t> equals(20, 3);
    Field steady(seed, equals);
    Field always(seed, equals);
    Field while_unlucky(seed, equals);
    for (int round = 0; round < 100; ++round) {
      always.versions[0] ^= 1;
      if (while_unlucky.ratings.Of(0).estimate < 600) ++while_unlucky.versions[0];
      for (Field* field : {&steady, &always, &while_unlucky}) field->Play(1);
      ASSERT_GE(always.RankOf(0), steady.RankOf(0));
      ASSERT_GE(while_unlucky.RankOf(0), steady.RankOf(0));
    }
    EXPECT_EQ(always.ratings.Of(0).uncertainty, steady.ratings.Of(0).uncertainty + 45);
    for (Field* field : {&steady, &always}) field->Play(15);
    EXPECT_EQ(always.ratings.Of(0), steady.ratings.Of(0));
  }
}

}  // namespace
}  // namespace darkforest
