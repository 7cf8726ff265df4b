#pragma once

#include <cstdint>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "darkforest/v1/events.pb.h"
#include "google/protobuf/message.h"
#include "services/registry/rules/season.h"

namespace darkforest::registry {

// The names that a season's renamed players have now. Stored events keep the names of their day, so
// what is read from them passes through this before it is shown. It is a copy, for any thread.
class PresentNames {
 public:
  explicit PresentNames(const Season& season);

  // The number of the latest Renamed event, or 0. Equal versions of a season give equal names.
  uint64_t version() const { return version_; }

  // Corrects the name of each player in `message`, at any depth.
  void WriteInto(google::protobuf::Message& message) const;

  // The same, unless the event is newer than these names. It also takes the old name out of a
  // renaming, since that may be one that nobody should see.
  void WriteIntoEvent(v1::Event& event) const;

 private:
  uint64_t version_ = 0;
  absl::flat_hash_map<PlayerNumber, std::string> names_;
};

}  // namespace darkforest::registry
