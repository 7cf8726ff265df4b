#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "clients/cpp/registry_client.h"
#include "darkforest/v1/web.pb.h"

namespace darkforest::web {

// A Chronicle of each season that was looked at in the last day. A season's log is read once, and
// after that only its new events. It is read with no token, so a freeze stops it. Any thread may
// call.
//
// `GET /api/seasons/ID/history` answers with a SeasonHistory of the leaders, and with
// `?player=NUMBER` of that player alone: `times`, and in `lines[0]` their `points`, `ratings`,
// `estimates` and `uncertainties` at each of them.
class Histories {
 public:
  explicit Histories(RegistryClient stranger);

  // The history of a season that exists, with the line of `player`, or with 0 those of the leaders.
  // Refuses with `unknown_player`, and with `reading_log` if `patience` is not enough to catch up
  // with the log. The next call then goes on from there.
  absl::StatusOr<v1::SeasonHistory> Of(uint32_t season, uint32_t player, absl::Duration patience);

 private:
  class Reader;
  struct Entry {
    std::shared_ptr<Reader> reader;
    absl::Time last_used;
  };

  std::shared_ptr<Reader> ReaderOf(uint32_t season);

  const RegistryClient stranger_;
  std::mutex mutex_;
  std::map<uint32_t, Entry> entries_;
};

}  // namespace darkforest::web
