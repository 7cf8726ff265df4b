#pragma once

#include <optional>
#include <utility>

#include "common/base/random.h"
#include "services/match/bots/house_bot.h"

// The bots that remember nothing.
namespace darkforest::bots {

// Stands still.
class Idle : public HouseBot {
 public:
  Chain Act(const View& view) override { return Chain().Turn(view.facing); }
};

// Walks at random, avoids the deaths that it can see, takes what it sees, and never attacks.
class Wanderer : public HouseBot {
 public:
  Wanderer(const MatchRules& rules, Random random) : rules_(rules), random_(std::move(random)) {}

  Chain Act(const View& view) override;

 protected:
  const MatchRules& rules() const { return rules_; }

 private:
  std::optional<Direction> RandomStep(const View& view);

  MatchRules rules_;
  Random random_;
};

// A wanderer that shoots on sight.
class Gunner : public Wanderer {
 public:
  using Wanderer::Wanderer;

  Chain Act(const View& view) override;
};

}  // namespace darkforest::bots
