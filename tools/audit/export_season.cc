#include "tools/audit/export_season.h"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <optional>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "common/base/status.h"
#include "common/game/frozen.h"
#include "common/game/limits.h"
#include "tools/audit/export_file.h"
#include "tools/replay_fetcher/replay_fetcher.h"

namespace darkforest::audit {
namespace {

class Exporter {
 public:
  Exporter(const RegistryClient& registry, std::ostream& out)
      : registry_(registry), replays_(registry), writer_(out) {}

  absl::StatusOr<v1::ExportSummary> Run(const v1::GetSeasonResponse& shown) {
    DF_RETURN_IF_ERROR(CatchUp());
    // Until the end, standings change between one call and the next. After it only a ruling can
    // change them, and then they are written again. Frozen ones are not the end's.
    const bool has_standings =
        shown.season().state() == v1::SEASON_STATE_ENDED && !IsFrozenFor(shown);
    for (bool settled = !has_standings; !settled;) {
      const uint64_t last_event = summary_.head().event();
      DF_RETURN_IF_ERROR(AddStandings(v1::RANKING_SURVIVAL, last_event));
      DF_RETURN_IF_ERROR(AddStandings(v1::RANKING_POINTS, last_event));
      if (shown.season().settings().ranking() == v1::RANK_BY_RATING) {
        DF_RETURN_IF_ERROR(AddStandings(v1::RANKING_RATING, last_event));
      }
      settled = summary_.head().event() == last_event;
    }
    writer_.Finish();
    return summary_;
  }

 private:
  absl::Status CatchUp() {
    // A replay may be pruned while this runs, and the event that says so belongs in the export.
    do {
      replay_was_gone_ = false;
      v1::WatchEventsRequest request;
      request.set_after_event(summary_.head().event());
      request.set_as_stored(true);
      DF_RETURN_IF_ERROR(registry_.WatchEvents(
          request, [this](const v1::WatchEventsResponse& run) { return AddEvents(run); }));
    } while (replay_was_gone_);
    return absl::OkStatus();
  }

  absl::Status AddEvents(const v1::WatchEventsResponse& run) {
    if (run.stored().empty()) return absl::OkStatus();
    v1::Event event;
    std::vector<bool> scores_match;
    for (const std::string& stored : run.stored()) {
      scores_match.push_back(event.ParseFromString(stored) && event.has_match_scored());
      if (scores_match.back()) replays_.Want(event.match_scored().match());
    }
    for (int i = 0; i < run.stored_size(); ++i) {
      std::optional<std::string> replay;
      if (scores_match[i]) {
        DF_ASSIGN_OR_RETURN(replay, NextReplay());
      }
      writer_.AddEvent(run.stored(i), std::move(replay));
    }
    *summary_.mutable_head() = run.receipt();
    if (run.receipt().head() == AsView(writer_.head())) return absl::OkStatus();
    return Refusal(absl::StatusCode::kDataLoss, "broken_chain", "the events up to number ",
                   run.receipt().event(), " do not lead to the head that the registry gives; ",
                   "if its database was just restored, export again");
  }

  absl::StatusOr<std::optional<std::string>> NextReplay() {
    absl::StatusOr<ReplayFile> replay = replays_.Next();
    if (absl::IsNotFound(replay.status())) {
      replay_was_gone_ = true;
      return std::nullopt;
    }
    if (!replay.ok()) return replay.status();
    summary_.set_replays(summary_.replays() + 1);
    return std::move(replay->bytes);
  }

  // Adds a table as it is after `last_event`. If there are later events, it adds those and stops.
  absl::Status AddStandings(v1::Ranking ranking, uint64_t last_event) {
    v1::ListStandingsRequest request;
    request.set_ranking(ranking);
    request.set_page_size(limits::kPageSize);
    do {
      absl::StatusOr<v1::ListStandingsResponse> page = registry_.ListStandings(request);
      DF_RETURN_IF_ERROR(CatchUp());
      if (summary_.head().event() != last_event) break;
      DF_RETURN_IF_ERROR(page.status());
      request.set_page_token(page->next_page_token());
      writer_.AddStandings(*std::move(page));
    } while (!request.page_token().empty());
    return absl::OkStatus();
  }

  const RegistryClient& registry_;
  ReplayFetcher replays_;
  ExportWriter writer_;
  v1::ExportSummary summary_;
  bool replay_was_gone_ = false;
};

absl::Status CannotWrite(const std::filesystem::path& path) {
  return absl::ErrnoToStatus(errno, absl::StrCat("cannot write ", path.string()));
}

absl::StatusOr<v1::ExportSummary> ExportTo(const RegistryClient& registry,
                                           const std::filesystem::path& path) {
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, registry.GetSeason());
  ClientOptions options = registry.options();
  options.season = shown.season().id();
  std::ofstream out(path, std::ios::binary);
  if (!out) return CannotWrite(path);
  DF_ASSIGN_OR_RETURN(v1::ExportSummary summary, Exporter(registry.With(options), out).Run(shown));
  out.close();
  if (!out) return CannotWrite(path);
  return summary;
}

}  // namespace

absl::StatusOr<v1::ExportSummary> ExportSeason(const RegistryClient& registry,
                                               const std::filesystem::path& path) {
  // A pipe, a device or a link is written through, and not replaced.
  std::error_code missing;
  if (const auto kind = std::filesystem::symlink_status(path, missing);
      is_other(kind) || is_symlink(kind)) {
    return ExportTo(registry, path);
  }
  const std::string draft = path.string() + ".partial";
  const absl::Cleanup remove_draft = [&draft] { std::remove(draft.c_str()); };
  DF_ASSIGN_OR_RETURN(v1::ExportSummary summary, ExportTo(registry, draft));
  if (std::rename(draft.c_str(), path.c_str()) != 0) return CannotWrite(path);
  return summary;
}

}  // namespace darkforest::audit
