#pragma once

#include "darkforest/v1/settings.pb.h"
#include "tools/sim/sim_program.h"

namespace darkforest {

// For ProgramOptions::start_exec. Each program runs unchanged, as a player of a private season that
// it finds in the usual environment variables. That season starts with the first of them.
ProgramStarter ExecProgramStarter(v1::MatchSettings settings);

}  // namespace darkforest
