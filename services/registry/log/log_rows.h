#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/stored_events.pb.h"
#include "services/registry/log/store.h"
#include "services/registry/rules/season_transaction.h"

// Writing a season's events as rows of the store, and reading them back.
namespace darkforest::registry {

// How far a log reaches: its latest event, and the chain's head after it.
struct LogTip {
  uint64_t event = 0;
  Bytes32 head{};

  friend bool operator==(const LogTip&, const LogTip&) = default;
};

// How far a log reaches for the admin, and for everyone else, who see nothing past a freeze.
struct LogReach {
  LogTip whole;
  LogTip shown;
};

v1::Receipt ReceiptFor(uint32_t season, const LogTip& tip);

// A batch is cut into rows of about this size, so that reading one event is always cheap.
inline constexpr size_t kRowBytes = 64 << 10;

// Chains events on to `tip` and appends them in the store's open transaction.
class LogWriter : public EventSink {
 public:
  // Gets an event, and the log's tip after it.
  using OnEvent = std::function<void(const v1::Event&, const LogTip&)>;

  LogWriter(Store& store, uint32_t season, const LogTip& tip, const OnEvent& on_event)
      : store_(store), season_(season), tip_(tip), on_event_(on_event) {}

  void Append(const v1::Event& event, const v1::EventSecrets& secrets) override;

  // Appends the events that have yet to fill a row.
  void Flush();

  const LogTip& tip() const { return tip_; }

 private:
  Store& store_;
  const uint32_t season_;
  LogTip tip_;
  const OnEvent& on_event_;
  v1::StoredEvents row_;
  size_t row_bytes_ = 0;
};

// A row whose checksum is right.
struct LogRow {
  uint64_t first_event = 0;
  LogTip tip;
  v1::StoredEvents stored;

  bool Holds(uint64_t event) const { return first_event <= event && event <= tip.event; }

  // One of the events that it holds.
  absl::Status Parse(uint64_t number, v1::Event& event) const;
};

// Up to `most` consecutive rows, of which the first holds `event`. Fails with `damaged_log` if none
// does, or if one is not as it was written.
absl::StatusOr<std::vector<LogRow>> ReadRows(Store& store, uint32_t season, uint64_t event,
                                             int most);

absl::Status DamagedLog(uint32_t season, uint64_t event, absl::string_view fault);

inline bool IsDamage(const absl::Status& status) { return absl::IsDataLoss(status); }

}  // namespace darkforest::registry
