#include "tools/audit/receipts.h"

#include <algorithm>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "common/system/files.h"

namespace darkforest::audit {
namespace {

absl::StatusOr<KeptReceipts> ReadReceiptFile(const std::filesystem::path& path) {
  DF_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  KeptReceipts kept{path.string()};
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    if (absl::StripAsciiWhitespace(line).empty()) continue;
    DF_RETURN_IF_ERROR(
        At(absl::StrCat(kept.source, ":", number), FromJson(line, kept.receipts.emplace_back())));
  }
  return kept;
}

bool IsOfAnotherLog(const v1::Receipt& receipt, const v1::SeasonFacts& season) {
  return receipt.season_created_at() != 0 && receipt.season_created_at() != season.created_at();
}

absl::Status BrokenReceipt(const v1::Receipt& receipt, absl::string_view source,
                           uint64_t last_event) {
  const std::string why =
      receipt.event() > last_event
          ? absl::StrCat("is missing: the export ends at event ", last_event,
                         ", so either it is older than the receipt or the history was cut")
          : "has another head now: the history up to it was changed";
  return Refusal(absl::StatusCode::kDataLoss, "broken_receipt", "event ", receipt.event(),
                 ", for which ", source, " holds a receipt, ", why);
}

}  // namespace

absl::StatusOr<std::vector<KeptReceipts>> ReadReceipts(const std::filesystem::path& folder) {
  std::vector<KeptReceipts> kept;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() != ".jsonl") continue;
    DF_ASSIGN_OR_RETURN(kept.emplace_back(), ReadReceiptFile(entry->path()));
  }
  if (error || kept.empty()) {
    return Refusal(absl::StatusCode::kNotFound, "no_receipts", folder.string(), ": ",
                   error ? error.message()
                         : "there is no .jsonl file in or under this folder; receipts are kept in "
                           "~/.config/darkforest");
  }
  std::ranges::sort(kept, {}, &KeptReceipts::source);
  return kept;
}

ReceiptCheck::ReceiptCheck(std::vector<KeptReceipts> kept) : kept_(std::move(kept)) {
  for (const KeptReceipts& each : kept_) {
    for (const v1::Receipt& receipt : each.receipts) heads_.try_emplace(receipt.event());
  }
}

void ReceiptCheck::Observe(const v1::Event& event, const Bytes32& head) {
  last_event_ = event.number();
  stops_at_freeze_ = event.has_results_frozen();
  if (event.has_restored()) restores_.push_back(event.number());
  if (const auto wanted = heads_.find(event.number()); wanted != heads_.end()) {
    wanted->second = AsString(head);
  }
}

// A Restored event takes the number of the first event lost. A client that had already been given
// a receipt from after it was no longer talking to the lost history.
bool ReceiptCheck::CanBeLost(uint64_t event, uint64_t latest_matched) const {
  const auto restore = std::ranges::upper_bound(restores_, latest_matched);
  return restore != restores_.end() && *restore <= event;
}

absl::Status ReceiptCheck::Finish(const v1::SeasonFacts& season, v1::AuditReport& report) const {
  absl::Status broken;
  uint64_t earliest_broken = 0;
  for (const KeptReceipts& each : kept_) {
    uint64_t latest_matched = 0;
    for (const v1::Receipt& receipt : each.receipts) {
      if (receipt.season() != season.id()) continue;
      if (!receipt.head().empty() && heads_.at(receipt.event()) == receipt.head()) {
        report.set_receipts_matched(report.receipts_matched() + 1);
        latest_matched = std::max(latest_matched, receipt.event());
      } else if (IsOfAnotherLog(receipt, season)) {
        report.set_receipts_of_other_logs(report.receipts_of_other_logs() + 1);
      } else if (stops_at_freeze_ && receipt.event() > last_event_) {
        report.set_receipts_after_freeze(report.receipts_after_freeze() + 1);
      } else if (CanBeLost(receipt.event(), latest_matched)) {
        *report.add_receipts_lost() = receipt;
      } else if (broken.ok() || receipt.event() < earliest_broken) {
        broken = BrokenReceipt(receipt, each.source, last_event_);
        earliest_broken = receipt.event();
      }
    }
  }
  DF_RETURN_IF_ERROR(broken);
  if (!kept_.empty() && report.receipts_matched() == 0 && report.receipts_lost().empty() &&
      report.receipts_after_freeze() == 0) {
    return Refusal(absl::StatusCode::kNotFound, "no_receipts",
                   "none of the receipts is for the season ", season.id(), " that was created at ",
                   FormatInstant(absl::FromUnixSeconds(season.created_at())),
                   "; give the folder of one of its players, or if you did, the season that they "
                   "played was replaced");
  }
  return absl::OkStatus();
}

}  // namespace darkforest::audit
