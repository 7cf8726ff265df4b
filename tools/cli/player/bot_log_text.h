#pragma once

#include <string>

#include "darkforest/v1/submission_service.pb.h"

// What a submitted bot and its build printed, made safe for a terminal.
namespace darkforest::cli {

// Its output, and then how its ticks went.
std::string FormatBotLog(const v1::BotLog& log);

// The build's output and the trial's log, without the verdict.
std::string FormatCheck(const v1::Check& check);

}  // namespace darkforest::cli
