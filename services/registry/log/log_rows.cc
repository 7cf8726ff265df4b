#include "services/registry/log/log_rows.h"

#include <optional>
#include <string>
#include <utility>

#include "common/base/check.h"
#include "common/base/hash.h"
#include "common/base/status.h"

namespace darkforest::registry {
namespace {

std::optional<LogRow> Decode(const StoredBatch& batch) {
  const absl::string_view body = batch.body;
  if (body.size() < sizeof(Bytes32)) return std::nullopt;
  const absl::string_view message = body.substr(0, body.size() - sizeof(Bytes32));
  if (body.substr(message.size()) != AsView(Sha256({message}))) return std::nullopt;

  LogRow row{.first_event = batch.first_event, .tip = {.event = batch.last_event}};
  if (!row.stored.ParseFromArray(message.data(), static_cast<int>(message.size()))) {
    return std::nullopt;
  }
  const std::optional<Bytes32> head = FromBytes(row.stored.head());
  const int events = row.stored.events_size();
  if (!head || row.stored.secrets_size() != events ||
      batch.first_event + events != batch.last_event + 1) {
    return std::nullopt;
  }
  row.tip.head = *head;
  return row;
}

}  // namespace

v1::Receipt ReceiptFor(uint32_t season, const LogTip& tip) {
  v1::Receipt receipt;
  receipt.set_season(season);
  receipt.set_event(tip.event);
  receipt.set_head(AsString(tip.head));
  return receipt;
}

void LogWriter::Append(const v1::Event& event, const v1::EventSecrets& secrets) {
  DF_CHECK(event.number() == tip_.event + 1);
  std::string& event_bytes = *row_.add_events();
  std::string& secret_bytes = *row_.add_secrets();
  DF_CHECK(event.SerializeToString(&event_bytes) && secrets.SerializeToString(&secret_bytes));
  tip_ = {event.number(), NextHead(tip_.head, event_bytes)};
  row_bytes_ += event_bytes.size() + secret_bytes.size();
  if (row_bytes_ >= kRowBytes) Flush();
  on_event_(event, tip_);
}

void LogWriter::Flush() {
  if (row_.events().empty()) return;
  row_.set_head(AsString(tip_.head));
  StoredBatch batch{.first_event = tip_.event + 1 - row_.events_size(),
                    .last_event = tip_.event,
                    .body = row_.SerializeAsString()};
  batch.body += AsString(Sha256({batch.body}));
  store_.AppendBatch(season_, batch);
  row_.Clear();
  row_bytes_ = 0;
}

absl::Status LogRow::Parse(uint64_t number, v1::Event& event) const {
  if (event.ParseFromString(stored.events(static_cast<int>(number - first_event))) &&
      event.number() == number) {
    return absl::OkStatus();
  }
  return Refusal(absl::StatusCode::kDataLoss, "damaged_log", "event ", number,
                 " is not where it belongs in the log; restore the database from a backup");
}

absl::StatusOr<std::vector<LogRow>> ReadRows(Store& store, uint32_t season, uint64_t event,
                                             int most) {
  DF_ASSIGN_OR_RETURN(const std::vector<StoredBatch> batches,
                      store.ReadBatches(season, event, most));
  if (batches.empty()) return DamagedLog(season, event, "is missing");
  std::vector<LogRow> rows;
  for (const StoredBatch& batch : batches) {
    std::optional<LogRow> row = Decode(batch);
    if (!row) return DamagedLog(season, batch.first_event, "is in a row that fails its checksum");
    if (!row->Holds(event)) return DamagedLog(season, event, "is missing");
    event = row->tip.event + 1;
    rows.push_back(*std::move(row));
  }
  return rows;
}

absl::Status DamagedLog(uint32_t season, uint64_t event, absl::string_view fault) {
  return Refusal(absl::StatusCode::kDataLoss, "damaged_log", "event ", event, " of season ", season,
                 " ", fault, "; restore the database from a backup");
}

}  // namespace darkforest::registry
