#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "darkforest/v1/game.pb.h"
#include "services/match/engine/match_rules.h"

namespace darkforest::play {

inline constexpr absl::string_view kKeyHelp =
    "arrows or wasd  turn, or walk if facing that way    WASD  turn and walk\n"
    "f  fire the best weapon    0-9  fire that slot    space  punch    .  wait\n"
    ":  type a chain, such as tl;s0;tu;w    q or Ctrl-C  quit\n";

// Turns the bytes that a terminal sends into chains.
class Keys {
 public:
  // The chain that `byte` completes, if any. An arrow takes three bytes, and a typed chain many.
  std::string Press(char byte, const v1::View& view, const MatchRules& rules);

  bool quit() const { return quit_; }

  // The chain being typed, with its colon; empty if none is.
  const std::string& typed() const { return typed_; }

 private:
  std::string Type(char byte);

  bool quit_ = false;
  bool in_escape_ = false;
  std::string typed_;
};

}  // namespace darkforest::play
