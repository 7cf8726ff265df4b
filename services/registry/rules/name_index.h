#pragma once

#include <cstddef>

#include "absl/strings/string_view.h"
#include "common/look_alikes/look_alikes.h"
#include "services/registry/rules/player_index.h"

namespace darkforest::registry {

// Finds a player by their name, or by one that looks like it. Entries are filed by look, so one
// index serves both, and only a name whose capitals change its look takes a second entry. Every
// `key` is the NameKey of the name.
class NameIndex {
 public:
  void Reserve(size_t players) { by_look_.Reserve(players); }

  void Add(absl::string_view name, absl::string_view key, PlayerNumber player) {
    by_look_.Add(LookOf(key), player);
    if (name != key) by_look_.Add(LookOf(name), player);
  }

  void Remove(absl::string_view name, absl::string_view key, PlayerNumber player) {
    by_look_.Remove(LookOf(key), player);
    by_look_.Remove(LookOf(name), player);
  }

  // The first player who `fits`, of those whose name or key may have this look.
  PlayerNumber Find(absl::string_view look, PlayerIndex::HasKey fits) const {
    return by_look_.Find(look, fits);
  }

 private:
  PlayerIndex by_look_;
};

}  // namespace darkforest::registry
