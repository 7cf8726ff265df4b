#include "services/registry/log/event_reader.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/base/status.h"

namespace darkforest::registry {
namespace {

constexpr int kRowsPerWatchRead = 8;

}  // namespace

absl::StatusOr<v1::Event> EventReader::Event(uint64_t number) {
  if (!row_ || !row_->Holds(number)) {
    DF_ASSIGN_OR_RETURN(std::vector<LogRow> rows, ReadRows(store_, season_, number, 1));
    row_ = std::move(rows.front());
  }
  v1::Event event;
  DF_RETURN_IF_ERROR(row_->Parse(number, event));
  return event;
}

absl::StatusOr<v1::WatchEventsResponse> EventReader::EventsAfter(
    uint64_t after_event, bool as_stored, const std::optional<LogTip>& until) {
  DF_ASSIGN_OR_RETURN(std::vector<LogRow> rows,
                      ReadRows(store_, season_, after_event + 1, kRowsPerWatchRead));
  const LogTip last = until && until->event < rows.back().tip.event ? *until : rows.back().tip;
  v1::WatchEventsResponse response;
  for (LogRow& row : rows) {
    for (; after_event < std::min(row.tip.event, last.event); ++after_event) {
      if (as_stored) {
        const int index = static_cast<int>(after_event + 1 - row.first_event);
        response.add_stored(std::move(*row.stored.mutable_events(index)));
      } else {
        DF_RETURN_IF_ERROR(row.Parse(after_event + 1, *response.add_events()));
      }
    }
  }
  *response.mutable_receipt() = ReceiptFor(season_, last);
  return response;
}

}  // namespace darkforest::registry
