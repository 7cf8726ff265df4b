#include "common/system/entropy.h"

#include <unistd.h>

#include "common/base/check.h"

namespace darkforest {

Bytes32 SystemSeed() {
  Bytes32 seed;
  DF_CHECK(getentropy(seed.data(), seed.size()) == 0);
  return seed;
}

}  // namespace darkforest
