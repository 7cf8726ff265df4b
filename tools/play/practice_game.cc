#include "tools/play/practice_game.h"

#include <vector>

#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/wording/wording.h"
#include "services/match/practice/practice_matches.h"

namespace darkforest::play {
namespace {

v1::View FirstView(const v1::PracticeResponse& response) {
  const std::vector<std::string> lines = absl::StrSplit(response.lanes(), '\n');
  v1::View view;
  view.set_tick(response.ticks(0));
  view.set_hp(response.hp(0));
  view.set_armor(response.armor(0));
  view.set_facing(response.facing(0));
  view.set_left(lines[0]);
  view.set_center(lines[1]);
  view.set_right(lines[2]);
  view.set_bag(lines[3]);
  return view;
}

std::string DescribeEnding(const v1::PracticeEnding& ending, uint32_t tick) {
  const std::string fate =
      ending.cause() == v1::DEATH_CAUSE_UNSPECIFIED
          ? "survived"
          : absl::StrCat(DescribeDeath(ending.cause(), ending.killer()), " in tick ", tick);
  return absl::StrCat("Your player ", fate, ", with ", Counted(ending.score(), "point"), " and ",
                      Counted(ending.kills(), "kill"), ".");
}

}  // namespace

absl::StatusOr<std::string> PlayPractice(const v1::PracticeSetup& setup, KeyboardPlayer& player) {
  DF_ASSIGN_OR_RETURN(PracticePlan plan, PracticePlan::From(setup));
  v1::Seated seated;
  *seated.mutable_settings() = plan.setup.settings();
  DF_RETURN_IF_ERROR(player.BeginMatch(seated));
  PracticeMatches match(std::move(plan));
  std::string accepted;
  while (true) {
    v1::View view = FirstView(match.response());
    view.set_last_chain(accepted);
    const std::string chain = player.Answer(view);
    if (player.stopped()) return "";
    DF_RETURN_IF_ERROR(match.Step(chain));
    const v1::PracticeResponse& response = match.response();
    if (!response.endings().empty()) return DescribeEnding(response.endings(0), view.tick());
    const bool refused = !response.refusals().empty();
    accepted = refused ? "" : chain;
    player.Tell(refused ? response.refusals(0).reason() : "");
  }
}

}  // namespace darkforest::play
