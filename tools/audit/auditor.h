#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/bytes.h"
#include "darkforest/v1/audit.pb.h"
#include "services/registry/rules/season.h"
#include "tools/audit/receipts.h"
#include "tools/audit/sequencer_sources.h"

namespace darkforest::audit {

// Checks a season's public history against the rules, an event at a time. It does no I/O and keeps
// only the season's state. After a refusal it is of no further use.
class Auditor {
 public:
  explicit Auditor(std::vector<KeptReceipts> receipts = {}) : receipts_(std::move(receipts)) {}

  // Checks the next event, given as its stored bytes. A MatchScored event comes with its replay
  // file, unless that was pruned. Refuses with `wrong_event`, naming the event and what is wrong.
  absl::Status CheckEvent(absl::string_view stored, std::optional<absl::string_view> replay = {});

  // Checks the next full-sized page of a table that the registry showed for the ended season, after
  // the events so far. Refuses with `wrong_standings`.
  absl::Status CheckStandings(const v1::ListStandingsResponse& shown);

  // Checks what only the whole history can show: that no replay is withheld, and the receipts.
  absl::StatusOr<v1::AuditReport> Finish();

  // The head of the chain after the events so far.
  const Bytes32& head() const { return head_; }
  uint64_t last_event() const { return season_.last_event(); }

 private:
  absl::Status CheckAgainstRules(const v1::Event& event, absl::string_view stored);
  absl::Status Rerun(const v1::MatchScored& scored, absl::string_view file) const;
  void Count(const v1::Event& event, bool has_replay);

  registry::Season season_;
  Bytes32 head_{};
  ReceiptCheck receipts_;
  SequencerSources sequencer_sources_;
  v1::AuditReport report_;
  std::vector<uint32_t> matches_without_replay_;
  absl::flat_hash_map<v1::Ranking, std::string> next_page_tokens_;
  // Kept from event to event for its capacity.
  std::string decided_bytes_;
};

}  // namespace darkforest::audit
