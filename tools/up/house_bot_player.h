#pragma once

#include <memory>
#include <string>

#include "clients/cpp/bot_loop.h"
#include "services/match/bots/house_bot.h"

namespace darkforest {

// A house bot that plays over the network, as any other bot does.
class HouseBotPlayer : public Bot {
 public:
  // `name` is one of kHouseBotNames.
  explicit HouseBotPlayer(std::string name) : name_(std::move(name)) {}

  absl::Status BeginMatch(const v1::Seated& seated) override;
  void CatchUp(const v1::View& view) override { Answer(view); }
  std::string Answer(const v1::View& view) override;

 private:
  std::string name_;
  std::unique_ptr<HouseBot> bot_;
};

}  // namespace darkforest
