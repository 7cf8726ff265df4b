#pragma once

#include <cstdint>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/hash/hash.h"
#include "absl/strings/string_view.h"
#include "services/registry/rules/player.h"

namespace darkforest::registry {

// Finds a player by a key that is stored elsewhere, in 8 bytes an entry.
class PlayerIndex {
 public:
  using HasKey = absl::FunctionRef<bool(PlayerNumber)>;

  void Reserve(size_t players) { entries_.reserve(players); }
  void Add(absl::string_view key, PlayerNumber player) { entries_.insert({Digest(key), player}); }
  void Remove(absl::string_view key, PlayerNumber player) {
    entries_.erase(Entry{Digest(key), player});
  }

  // The player added under `key`, if any. `has_key` tells them from others with the same digest.
  PlayerNumber Find(absl::string_view key, HasKey has_key) const {
    const auto found = entries_.find(Probe{Digest(key), has_key});
    return found == entries_.end() ? kNobody : found->player;
  }

 private:
  struct Entry {
    uint32_t digest;
    PlayerNumber player;
  };
  struct Probe {
    uint32_t digest;
    HasKey has_key;
  };
  struct Hash {
    using is_transparent = void;
    size_t operator()(const auto& key) const { return absl::Hash<uint32_t>()(key.digest); }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const Entry& a, const Entry& b) const {
      return a.digest == b.digest && a.player == b.player;
    }
    bool operator()(const Entry& entry, const Probe& probe) const {
      return entry.digest == probe.digest && probe.has_key(entry.player);
    }
  };

  static uint32_t Digest(absl::string_view key) { return absl::Hash<absl::string_view>()(key); }

  absl::flat_hash_set<Entry, Hash, Equal> entries_;
};

}  // namespace darkforest::registry
