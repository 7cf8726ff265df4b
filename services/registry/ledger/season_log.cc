#include "services/registry/ledger/season_log.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/core/hash.h"
#include "common/core/status.h"
#include "services/registry/ledger/transaction.h"

namespace darkforest::registry {
namespace {

constexpr int kRowsPerReplayRead = 64;

struct Snapshot {
  Season season;
  Tip tip;
};

// What is stored is the season's own snapshot, and then the head of its chain.
std::optional<Snapshot> ParseSnapshot(absl::string_view stored) {
  if (stored.size() < sizeof(Bytes32)) return std::nullopt;
  const size_t head_at = stored.size() - sizeof(Bytes32);
  absl::StatusOr<Season> season = Season::FromSnapshot(stored.substr(0, head_at));
  if (!season.ok()) return std::nullopt;
  const Tip tip = {season->last_event(), *FromBytes(stored.substr(head_at))};
  return Snapshot{*std::move(season), tip};
}

absl::Status ApplyRow(uint32_t id, const LogRow& row, Season& season, Tip& tip,
                      const LogWriter::OnEvent& on_event) {
  v1::Event event;
  v1::EventSecrets secrets;
  Bytes32 head = tip.head;
  for (const std::string& bytes : row.stored.events()) head = NextHead(head, bytes);
  if (head != row.tip.head) {
    return DamagedLog(id, row.first_event, "is in a row that does not lead to its head");
  }
  for (int i = 0; i < row.stored.events_size(); ++i) {
    DF_RETURN_IF_ERROR(row.Parse(row.first_event + i, event));
    if (!secrets.ParseFromString(row.stored.secrets(i)) || !season.Apply(event, secrets).ok()) {
      return DamagedLog(id, event.number(), "cannot follow the events before it");
    }
    on_event(event);
  }
  tip = row.tip;
  return absl::OkStatus();
}

}  // namespace

absl::Status SeasonLog::Load(SeasonRow row) {
  Season season;
  Tip tip;
  DF_RETURN_IF_ERROR(LoadSnapshot(row, season, tip));
  snapshot_event_ = tip.event;
  DF_RETURN_IF_ERROR(Replay(row, season, tip, [](const v1::Event&) {}));

  bool intact = tip_.event <= tip.event;
  if (intact) {
    DF_ASSIGN_OR_RETURN(intact, PassesThrough(tip_));
  }
  if (!intact) {
    rewound_ = true;
    observer_.Warn(absl::StrCat("season ", id_, ": the database has lost events up to ", tip_.event,
                                ", which is handled as a restore"));
    observer_.LogRewound(id_);
  }
  season_ = std::move(season);
  tip_ = tip;
  observer_.LogGrew(id_, tip_.event);
  return absl::OkStatus();
}

absl::Status SeasonLog::CatchUp(const SeasonRow& row) {
  if (tip_ == Tip{row.last_event, row.head}) return absl::OkStatus();
  absl::Status status = Replay(row, *season_, tip_, on_event_);
  if (status.ok()) observer_.LogGrew(id_, tip_.event);
  if (!IsDamage(status)) return status;
  Drop();
  return Refusal(absl::StatusCode::kUnavailable, "reloading", "season ", id_,
                 " is being read again from the database; try again");
}

void SeasonLog::Confirm(const Tip& tip) {
  if (tip == tip_) return;
  tip_ = tip;
  rewound_ = false;
  observer_.LogGrew(id_, tip_.event);
}

void SeasonLog::SnapshotIfDue(uint64_t least_events) {
  if (tip_.event - snapshot_event_ <
      std::max<uint64_t>(least_events, season_->roster().size() / 2)) {
    return;
  }
  snapshot_event_ = tip_.event;
  const std::string snapshot = season_->ToSnapshot(AsView(tip_.head));
  // The log is the truth, so a failure here only makes the next start slower.
  Transact(store_, observer_, [&] {
    store_.PutSnapshot(id_, snapshot);
    return Ending::kCommit;
  }).IgnoreError();
}

absl::Status SeasonLog::LoadSnapshot(SeasonRow& row, Season& season, Tip& tip) {
  const absl::StatusOr<std::string> stored = store_.ReadSnapshot(id_);
  if (stored.ok() ? stored->empty() : !IsDamage(stored.status())) return stored.status();
  std::optional<Snapshot> snapshot = stored.ok() ? ParseSnapshot(*stored) : std::nullopt;
  if (snapshot && snapshot->tip.event > row.last_event) {
    DF_ASSIGN_OR_RETURN(const std::vector<SeasonRow> rows, store_.ListSeasons());
    const auto latest = std::ranges::find(rows, id_, &SeasonRow::id);
    if (latest != rows.end()) row = *latest;
  }
  if (snapshot && snapshot->tip.event <= row.last_event) {
    DF_ASSIGN_OR_RETURN(const bool fits, PassesThrough(snapshot->tip));
    if (fits) {
      season = std::move(snapshot->season);
      tip = snapshot->tip;
      return absl::OkStatus();
    }
  }
  observer_.Warn(absl::StrCat("season ", id_,
                              ": its snapshot is damaged or does not fit its log, so it is rebuilt "
                              "from the log"));
  return absl::OkStatus();
}

absl::Status SeasonLog::Replay(const SeasonRow& row, Season& season, Tip& tip,
                               const LogWriter::OnEvent& on_event) {
  while (tip.event < row.last_event) {
    DF_ASSIGN_OR_RETURN(const std::vector<LogRow> rows,
                        ReadRows(store_, id_, tip.event + 1, kRowsPerReplayRead));
    for (const LogRow& next : rows) {
      if (tip.event >= row.last_event) break;
      DF_RETURN_IF_ERROR(ApplyRow(id_, next, season, tip, on_event));
    }
  }
  if (tip == Tip{row.last_event, row.head}) return absl::OkStatus();
  return DamagedLog(id_, row.last_event, "does not lead to the head that is on record");
}

absl::StatusOr<bool> SeasonLog::PassesThrough(const Tip& tip) {
  if (tip.event == 0) return true;
  DF_ASSIGN_OR_RETURN(const std::vector<LogRow> rows, ReadRows(store_, id_, tip.event, 1));
  return rows.front().tip == tip;
}

}  // namespace darkforest::registry
