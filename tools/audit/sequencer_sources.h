#pragma once

#include <string>

#include "absl/container/btree_map.h"
#include "darkforest/v1/audit.pb.h"
#include "services/registry/rules/season.h"

namespace darkforest::audit {

// Gathers the sequencer's values that decided a roll. A season has a value every few seconds, and
// the content of the others changes nothing.
class SequencerSources {
 public:
  // Takes each event once it has passed the rules, with the season as it was before it.
  void Observe(const registry::Season& season, const v1::Event& event);

  void AddTo(v1::AuditReport& report) const;

 private:
  absl::btree_map<std::string, v1::SequencerSource> sources_;
};

}  // namespace darkforest::audit
