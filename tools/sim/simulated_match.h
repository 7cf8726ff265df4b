#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "darkforest/v1/game.pb.h"
#include "services/match/engine/geometry.h"
#include "services/match/engine/seat_and_tick.h"

namespace darkforest {

// One match to play. Its board and its shuffles depend only on `seed`, `number` and how many seats
// it has, so two plans that differ in one bot make a fair pair.
struct MatchPlan {
  // The bot in each seat, as ParseLineup names them.
  std::vector<std::string> lineup;
  // From 1.
  uint32_t number = 1;
  uint64_t seed = 1;
  // The file to keep its replay in, if any. Its folder must exist.
  std::filesystem::path replay;
};

// How a program behaved in its seat. A house bot's is empty.
struct Conduct {
  uint32_t refused = 0;
  // The tick of the first chain that was refused, and why it was.
  TickNumber first_refusal_tick;
  std::string first_refusal;
  // The ticks that it did not answer within the rules' limit, and how long each answer took. Both
  // leave out tick 0, whose time includes starting and setting up.
  uint32_t slow_ticks = 0;
  std::vector<uint32_t> think_micros;
};

// A program that ended or hung in a match.
struct BotFailure {
  SeatNumber seat;
  TickNumber tick;
  // What follows its name, such as "exited with status 3".
  std::string what;
  std::string last_output;
  // The match that this copy of the program played before, if any.
  std::optional<uint32_t> previous_match;
  // Whether it gave no answer, rather than ending.
  bool hung = false;
};

struct SimulatedMatch {
  MatchPlan plan;
  // Each by seat.
  std::vector<Position> spawns;
  std::vector<Conduct> conduct;
  v1::MatchResult result;
  // In the order that they happened.
  std::vector<BotFailure> failures;
};

// Who failed, how and where, and its last output, on several lines. It is not yet safe to print.
std::string DescribeFailure(const MatchPlan& plan, const BotFailure& failure);

}  // namespace darkforest
