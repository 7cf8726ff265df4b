#pragma once

#include <memory>

#include "clients/cpp/match_client.h"

namespace darkforest {

// `stream`, read on a thread of its own as messages come, so that a bot which has fallen behind is
// told so. A view's `answer_within_ms` is less the time that it waited to be read, and a view whose
// tick is known to have closed comes as history.
std::unique_ptr<PlayStream> ReadAhead(std::unique_ptr<PlayStream> stream);

}  // namespace darkforest
