#include "tools/sim/simulated_match.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "tools/pipes/bot_process.h"

namespace darkforest {

std::string DescribeFailure(const MatchPlan& plan, const BotFailure& failure) {
  const std::string& bot = plan.lineup[failure.seat.value()];
  std::string text = absl::StrCat("in match ", plan.number, " of seed ", plan.seed, ", at tick ",
                                  failure.tick.value(), ", `", bot, "` in seat ",
                                  failure.seat.value(), " ", failure.what, ".\n");
  const size_t colon = bot.rfind(':');
  uint32_t count = 0;
  if (failure.tick == TickNumber(0) && failure.previous_match) {
    absl::StrAppend(&text, "The same process had played match ", *failure.previous_match,
                    ", so the fault may lie in how it ends a match or begins another.\n");
  } else if (failure.tick == TickNumber(0) && colon != bot.find(':') &&
             absl::SimpleAtoi(bot.substr(colon + 1), &count)) {
    absl::StrAppend(&text, "If :", count, " is a count of seats, put it first: ",
                    ShellWord(absl::StrCat(count, ":", bot.substr(0, colon))), ".\n");
  }
  return text + DescribeLastOutput(failure.last_output);
}

}  // namespace darkforest
