#pragma once

namespace darkforest {

// Asks the processor to fetch this memory, which need not be valid.
inline void Prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC drops a loop or a call that does nothing but prefetch.
  asm volatile("");
}

}  // namespace darkforest
