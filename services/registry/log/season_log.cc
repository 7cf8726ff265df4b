#include "services/registry/log/season_log.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "services/registry/log/store_transaction.h"

namespace darkforest::registry {
namespace {

constexpr int kRowsPerReplayRead = 64;

absl::Status ApplyRow(uint32_t id, const LogRow& row, Season& season, LogTip& tip,
                      const LogWriter::OnEvent& on_event) {
  v1::Event event;
  v1::EventSecrets secrets;
  std::vector<Bytes32> heads = {tip.head};
  for (const std::string& bytes : row.stored.events())
    heads.push_back(NextHead(heads.back(), bytes));
  if (heads.back() != row.tip.head) {
    return DamagedLog(id, row.first_event, "is in a row that does not lead to its head");
  }
  for (int i = 0; i < row.stored.events_size(); ++i) {
    DF_RETURN_IF_ERROR(row.Parse(row.first_event + i, event));
    const absl::Status applied = secrets.ParseFromString(row.stored.secrets(i))
                                     ? season.ApplyInBulk(event, secrets)
                                     : absl::DataLossError("");
    if (IsTooOld(applied)) return At(absl::StrCat("season ", id), applied);
    if (!applied.ok()) return DamagedLog(id, event.number(), "cannot follow the events before it");
    on_event(event, {event.number(), heads[i + 1]});
  }
  tip = row.tip;
  return absl::OkStatus();
}

}  // namespace

SeasonLog::SeasonLog(Store& store, Observer& observer, uint32_t id,
                     std::function<void(const v1::Event&)> on_event)
    : store_(store),
      observer_(observer),
      id_(id),
      on_event_([this, on_event = std::move(on_event)](const v1::Event& event, const LogTip& tip) {
        NoteFreeze(event, tip);
        on_event(event);
      }) {}

absl::Status SeasonLog::Load(SeasonRow row) {
  Season season;
  LogTip tip;
  DF_RETURN_IF_ERROR(LoadSnapshot(row, season, tip));
  loaded_from_ = tip.event;
  DF_RETURN_IF_ERROR(Replay(row, season, tip, std::bind_front(&SeasonLog::NoteFreeze, this)));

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
  ReportGrowth();
  return absl::OkStatus();
}

absl::Status SeasonLog::CatchUp(const SeasonRow& row) {
  if (tip_ == LogTip{row.last_event, row.head}) return absl::OkStatus();
  absl::Status status = Replay(row, *season_, tip_, on_event_);
  if (status.ok()) ReportGrowth();
  if (!IsDamage(status) && !IsTooOld(status)) return status;
  Drop();
  return Refusal(absl::StatusCode::kUnavailable, "reloading", "season ", id_,
                 " is being read again from the database; try again");
}

void SeasonLog::Confirm(const LogTip& tip) {
  if (tip == tip_) return;
  tip_ = tip;
  rewound_ = false;
  ReportGrowth();
}

void SeasonLog::Drop() {
  snapshot_.reset();
  season_.reset();
}

bool SeasonLog::IsSnapshotDue(uint64_t event, uint64_t least_events) const {
  if (snapshot_ || season_->frozen()) return false;
  // The larger a snapshot is, the more events share its cost.
  const uint64_t for_size = season_->roster().size() / 3 + season_->results().seats().size() / 32;
  return season_->last_event() >= event + std::max(least_events, for_size);
}

void SeasonLog::ContinueSnapshot() {
  if (!snapshot_) return;
  const SnapshotPartId id = {id_, snapshot_->parts_taken(), snapshot_->event()};
  const std::string part = snapshot_->has_parts_to_take() ? snapshot_->TakePart(*season_) : "";
  const bool is_last = !snapshot_->has_parts_to_take();
  const absl::Status stored = Transact(store_, observer_, [&] {
    if (!part.empty()) store_.PutSnapshotPart(id, part);
    if (is_last) store_.PutSnapshot(id_, id.event, snapshot_->Summary());
    return Ending::kCommit;
  });
  // The log has everything, so a failure here only makes the next start slower.
  if (is_last || !stored.ok()) snapshot_.reset();
}

absl::Status SeasonLog::LoadSnapshot(SeasonRow& row, Season& season, LogTip& tip) {
  const absl::Status status = [&]() -> absl::Status {
    DF_ASSIGN_OR_RETURN(const std::string summary, store_.ReadSnapshot(id_));
    DF_ASSIGN_OR_RETURN(const Snapshot snapshot, Snapshot::FromSummary(summary));
    DF_ASSIGN_OR_RETURN(season, ReadParts(snapshot, row));
    tip = {snapshot.event(), snapshot.head()};
    return absl::OkStatus();
  }();
  if (IsDamage(status)) {
    observer_.Warn(absl::StrCat(
        "season ", id_,
        ": its snapshot is damaged or does not fit its log, so it is rebuilt from the log"));
  }
  return IsDamage(status) || absl::IsNotFound(status) ? absl::OkStatus() : status;
}

absl::StatusOr<Season> SeasonLog::ReadParts(const Snapshot& snapshot, SeasonRow& row) {
  if (snapshot.event() > row.last_event) {
    DF_ASSIGN_OR_RETURN(row, store_.ReadSeason(id_));
  }
  DF_ASSIGN_OR_RETURN(const bool fits, PassesThrough({snapshot.event(), snapshot.head()}));
  if (!fits || snapshot.event() > row.last_event) return absl::DataLossError("another history");
  return snapshot.Load(
      [&](uint32_t part) { return store_.ReadSnapshotPart({id_, part, snapshot.event()}); });
}

absl::Status SeasonLog::Replay(const SeasonRow& row, Season& season, LogTip& tip,
                               const LogWriter::OnEvent& on_event) {
  const absl::Cleanup recount = [&season] { season.Recount(); };
  while (tip.event < row.last_event) {
    DF_ASSIGN_OR_RETURN(const std::vector<LogRow> rows,
                        ReadRows(store_, id_, tip.event + 1, kRowsPerReplayRead));
    for (const LogRow& next : rows) {
      if (tip.event >= row.last_event) break;
      DF_RETURN_IF_ERROR(ApplyRow(id_, next, season, tip, on_event));
    }
  }
  if (tip == LogTip{row.last_event, row.head}) return absl::OkStatus();
  return DamagedLog(id_, row.last_event, "does not lead to the head that is on record");
}

void SeasonLog::NoteFreeze(const v1::Event& event, const LogTip& tip) {
  if (event.has_results_frozen()) freeze_tip_ = tip;
}

void SeasonLog::ReportGrowth() {
  observer_.LogGrew(id_, {.whole = tip_, .shown = season_->frozen() ? freeze_tip_ : tip_});
}

absl::StatusOr<bool> SeasonLog::PassesThrough(const LogTip& tip) {
  if (tip.event == 0) return true;
  DF_ASSIGN_OR_RETURN(const std::vector<LogRow> rows, ReadRows(store_, id_, tip.event, 1));
  return rows.front().tip == tip;
}

}  // namespace darkforest::registry
