#include "tools/sim/cores.h"

#include <sched.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace darkforest {

Cores::Cores() {
  cpu_set_t allowed;
  const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  const int most = known ? CPU_SETSIZE : std::max(std::thread::hardware_concurrency(), 1U);
  for (int core = 0; core < most; ++core) {
    if (!known || CPU_ISSET(core, &allowed)) claims_[core] = 0;
  }
}

int Cores::Claim() {
  const int own = sched_getcpu();
  auto& [core, claims] = *std::ranges::min_element(claims_, {}, [own](const auto& entry) {
    return std::pair(entry.second, entry.first != own);
  });
  ++claims;
  return core;
}

void Cores::StayOn(int core) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(core, &only);
  // A failure costs only speed.
  sched_setaffinity(0, sizeof only, &only);
}

}  // namespace darkforest
