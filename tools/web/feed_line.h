#pragma once

#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/web.pb.h"

namespace darkforest::web {

// An event in words, with each player's name as a piece of its own.
v1::FeedLine FeedLineOf(v1::Event event);

}  // namespace darkforest::web
