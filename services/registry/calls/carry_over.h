#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/season_state.pb.h"
#include "services/registry/log/log_rows.h"
#include "services/registry/log/store.h"

// A restore must not let back in whoever was shut out after its backup. So the admin's later bans,
// unbans and changes to tokens, and later revocations of invites, are read from the database that
// is being replaced, and made again in the restored one.
namespace darkforest::registry {

struct AccessChange {
  v1::Event event;
  v1::EventSecrets secrets;
};

struct LaterChanges {
  // In the order of each season's log.
  std::map<uint32_t, std::vector<AccessChange>> by_season;
  // A sentence for each season whose log could not be read to its end.
  std::vector<std::string> gaps;
};

// Reads what follows each season's tip in a backup. Refuses with `other_database` if `replaced`
// has another history, or a shorter one.
absl::StatusOr<LaterChanges> ReadLaterChanges(Store& replaced,
                                              const std::map<uint32_t, LogTip>& backup);

struct CarriedOver {
  int made = 0;
  // Those that the rules refuse now, such as a ban on a player who joined after the backup.
  std::vector<v1::Event> left_out;
};

// Records the restore in each season that has changes, and then those changes. A season that fails
// does not stop the others.
absl::StatusOr<CarriedOver> CarryOver(const LaterChanges& changes, Store& restored,
                                      const Bytes32& seed);

}  // namespace darkforest::registry
