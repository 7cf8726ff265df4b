#pragma once

#include "common/base/bytes.h"

namespace darkforest {

// 32 bytes from the operating system, to seed a Random.
Bytes32 SystemSeed();

}  // namespace darkforest
