#pragma once

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/bytes.h"
#include "darkforest/v1/season_state.pb.h"
#include "services/registry/rules/season.h"

namespace darkforest::registry {

// A season's whole state after one event, secrets included, so that a start need not read the log
// from its beginning. It is stored as parts, each with some of the players or of the seats of past
// matches, and then a summary with all the rest and each part's checksum. Equal states give equal
// bytes.
class Snapshot {
 public:
  // About a megabyte, which takes some milliseconds to store.
  static constexpr uint32_t kPlayersPerPart = 4096;
  static constexpr size_t kSeatsPerPart = 32'768;

  // Begins a snapshot of `season` as it is now, when its log's head is `head`. The season may go on
  // changing while the parts are taken.
  Snapshot(Season& season, const Bytes32& head);

  // Reads a summary. Fails with kNotFound if it is empty or another release wrote it, and with
  // `damaged_snapshot`. Either way, rebuild the season from its log.
  static absl::StatusOr<Snapshot> FromSummary(absl::string_view summary);

  uint64_t event() const { return summary_.facts().last_event(); }
  Bytes32 head() const { return BytesOrZeros(summary_.head()); }

  // Take each part in turn, from the season that the snapshot began on, and then the summary.
  uint32_t parts_taken() const { return summary_.part_hashes_size(); }
  bool has_parts_to_take() const { return PlayersIn(parts_taken()) > 0 || seats_taken_ < seats_; }
  std::string TakePart(Season& season);
  std::string Summary() const;

  // Builds the season. Fails as `read_part` does, or with `damaged_snapshot`.
  absl::StatusOr<Season> Load(
      absl::FunctionRef<absl::StatusOr<std::string>(uint32_t part)> read_part) const;

 private:
  Snapshot() = default;

  uint32_t PlayersIn(uint32_t part) const;
  std::string TakePlayers(Season& season) const;
  std::string TakeSeats(const Season& season);

  v1::SeasonSnapshot summary_;
  size_t seats_ = 0;
  size_t seats_taken_ = 0;
};

}  // namespace darkforest::registry
