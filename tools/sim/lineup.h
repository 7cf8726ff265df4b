#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// What a bot's name starts with when the rest is the command of a program that speaks gRPC.
inline constexpr absl::string_view kExecPrefix = "exec:";

// Whether a lineup's bot is a command, a folder or a file, rather than a house bot.
bool IsProgram(absl::string_view bot);
bool IsCommand(absl::string_view bot);
bool IsExecProgram(absl::string_view bot);

// The bot in each seat that `entry` asks for. A bot is a house bot's name, "pipe:COMMAND",
// "exec:COMMAND", or the path of a bot folder. A count may come before any, as in "3:pipe:./bot",
// or after one that is not a command, as in "wanderer:9". Refuses what is none of these with
// `unknown_bot`, and a bad count with `invalid_lineup`.
absl::StatusOr<std::vector<std::string>> ParseLineupEntry(absl::string_view entry);

// The same for all the entries of one match. Refuses too many seats with `invalid_lineup`.
absl::StatusOr<std::vector<std::string>> ParseLineup(const std::vector<std::string>& entries);

// The same for a tournament, which takes any number.
absl::StatusOr<std::vector<std::string>> ParseField(const std::vector<std::string>& entries);

// The fewest entries that ParseLineup turns into `lineup`.
std::vector<std::string> LineupEntries(const std::vector<std::string>& lineup);

}  // namespace darkforest
