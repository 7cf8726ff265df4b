#pragma once

#include "darkforest/v1/events.pb.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/season.h"

namespace darkforest::audit {

// The event that the registry's own rules put in the place of `claimed`, or why they allow none.
// From `claimed` it takes only what the rules leave open: who asked for what and when, and what is
// revealed, which must fit its commitment.
registry::Decision Redecide(const registry::Season& season, const v1::Event& claimed);

}  // namespace darkforest::audit
