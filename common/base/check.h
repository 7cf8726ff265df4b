#pragma once

namespace darkforest {

[[noreturn]] void CheckFailed(const char* condition, const char* file, int line);

}  // namespace darkforest

// Aborts, in every build, if `condition` is false. It is for our own bugs: whatever a caller, a
// file or a database can cause is a returned status.
#define DF_CHECK(condition) \
  ((condition) ? void() : ::darkforest::CheckFailed(#condition, __FILE__, __LINE__))
