#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/game.pb.h"
#include "darkforest/v1/settings.pb.h"
#include "services/match/engine/view.h"

// The lines that a piped bot reads and writes. docs/pipes.md is their reference.
namespace darkforest {

// The `match`, `map` and `settings` lines. `settings` must be complete.
std::string MatchLines(const v1::MatchSettings& settings, uint32_t seats);

// Adds a `view` line. `left_ms` is absent if there is no limit, and 0 if the tick has closed.
void AppendViewLine(const View& view, std::optional<uint32_t> left_ms, std::string& lines);

// The `end` line. A survivor's `cause` is unspecified.
std::string EndLine(uint32_t points, v1::DeathCause cause);

// What a bot said to a view. It borrows from the line.
struct PipedAnswer {
  // Unchecked; empty to do nothing.
  absl::string_view chain;
  absl::string_view note;
};

// The answer in `line`, if it is one to the view of that tick.
std::optional<PipedAnswer> ParseAnswer(absl::string_view line, TickNumber tick);

// The chain that an answer plays. As in a contest, doing nothing is a turn to the present facing.
absl::StatusOr<Chain> ChainOf(const PipedAnswer& answer, Direction facing, uint32_t max_steps);

// A chain that was refused and the reason, safe to print.
std::string DescribeRefusal(absl::string_view chain, absl::string_view why);

}  // namespace darkforest
