#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "darkforest/v1/analysis.pb.h"
#include "darkforest/v1/authoring.pb.h"
#include "tools/sim/program_options.h"

// Simulated matches as text for a terminal.
namespace darkforest::cli {

// A row for each bot, and then each program's first refusal.
std::string SimTable(const v1::SimReport& report);

// The same by rank, and then what went wrong with each program that failed.
std::string TournamentTable(const v1::TournamentReport& report);

// One line, with the points of each seat.
std::string DescribeSimMatch(const v1::SimMatch& match);

// Prints a line of a program's log to stderr, after where it came from.
void ShowLogLine(const LogSource& source, absl::string_view line);

}  // namespace darkforest::cli
