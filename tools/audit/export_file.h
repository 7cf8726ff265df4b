#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/bytes.h"
#include "darkforest/v1/audit.pb.h"
#include "tools/audit/receipts.h"

// The export file, which is written and read a record at a time. docs/audit.md gives the format.
namespace darkforest::audit {

// Whether the writes succeeded is for the owner of the stream to check.
class ExportWriter {
 public:
  explicit ExportWriter(std::ostream& out);

  // Adds the next event, as stored. `replay` goes with a MatchScored event.
  void AddEvent(absl::string_view stored, std::optional<std::string> replay = {});
  // After the last event.
  void AddStandings(v1::ListStandingsResponse page);
  void Finish();

  const Bytes32& head() const { return head_; }

 private:
  void Flush();

  std::ostream& out_;
  Bytes32 head_{};
  v1::ExportRecord record_;
  size_t record_bytes_ = 0;
};

// Audits a whole export, which may be hostile. Besides the Auditor's refusals it has
// `not_an_export`, `export_too_new`, `export_cut` and `export_altered`.
absl::StatusOr<v1::AuditReport> AuditExport(std::istream& in,
                                            std::vector<KeptReceipts> receipts = {});

}  // namespace darkforest::audit
