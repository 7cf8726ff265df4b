#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "darkforest/v1/audit.pb.h"
#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/season_state.pb.h"

namespace darkforest::audit {

// The receipts that one client kept, in the order it got them.
struct KeptReceipts {
  // Where they come from, for messages.
  std::string source;
  std::vector<v1::Receipt> receipts;
};

// Reads every *.jsonl file in and under `folder`.
absl::StatusOr<std::vector<KeptReceipts>> ReadReceipts(const std::filesystem::path& folder);

// Checks receipts against a history, one event at a time.
class ReceiptCheck {
 public:
  explicit ReceiptCheck(std::vector<KeptReceipts> kept);

  void Observe(const v1::Event& event, const Bytes32& head);

  // Adds the season's receipts to `report`. Refuses with `broken_receipt` the earliest of this log
  // that neither fits the history nor can have been lost to a restore, and with `no_receipts` if
  // receipts were given but none of this log.
  absl::Status Finish(const v1::SeasonFacts& season, v1::AuditReport& report) const;

 private:
  // Whether a receipt for `event` can date from before a restore that undid that event.
  bool CanBeLost(uint64_t event, uint64_t latest_matched) const;

  std::vector<KeptReceipts> kept_;
  // The head after each event that a receipt names; empty until that event is seen.
  absl::flat_hash_map<uint64_t, std::string> heads_;
  std::vector<uint64_t> restores_;
  uint64_t last_event_ = 0;
  bool stops_at_freeze_ = false;
};

}  // namespace darkforest::audit
