#pragma once

#include <stop_token>

namespace darkforest::cli {

// From now on the first Ctrl-C, SIGTERM or hang-up requests the token's stop, rather than ending
// the program. A second of the same kind still ends it.
void CatchInterrupts();

std::stop_token InterruptToken();

}  // namespace darkforest::cli
