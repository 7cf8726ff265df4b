#pragma once

#include <cstddef>
#include <map>

namespace darkforest {

// Shares out the cores that this process may use. A round trip to a program on the same core takes
// a fraction of the time of one that has to wake another.
class Cores {
 public:
  Cores();

  size_t count() const { return claims_.size(); }

  // One of the least claimed cores. It prefers the caller's, which the system chose as a free one.
  int Claim();

  // Keeps the calling thread, and the programs that it starts, on `core`.
  static void StayOn(int core);

 private:
  std::map<int, int> claims_;
};

}  // namespace darkforest
