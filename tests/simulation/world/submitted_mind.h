#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/base/bytes.h"
#include "common/base/hash.h"
#include "darkforest/v1/game.pb.h"

namespace darkforest::simulation {

// A submitted bot in one match. Its chain depends on its version and on every view so far, so a
// replay shows whether it was given them all, and whether each of its answers was played.
class SubmittedMind {
 public:
  SubmittedMind(uint32_t player, uint32_t version)
      : memory_(Sha256({absl::StrCat(player, " ", version)})) {}

  std::string Answer(v1::View view) {
    // The last two lose the tick.
    static constexpr std::array kChains = {"tu;w", "tr;w", "td;w", "tl;w", "s-1", "", "no step"};
    view.clear_answer_within_ms();
    memory_ = Sha256({AsView(memory_), view.SerializeAsString()});
    return kChains[memory_[0] % kChains.size()];
  }

 private:
  Bytes32 memory_;
};

}  // namespace darkforest::simulation
