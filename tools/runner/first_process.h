#pragma once

namespace darkforest::runner {

// The first process of a container inherits every orphan, and a sandbox that is killed leaves one.
// If this is that process, it stays behind to reap them and to pass on signals, and the call
// returns in a child. Call it before any thread starts.
void LeaveFirstProcessToReap();

}  // namespace darkforest::runner
