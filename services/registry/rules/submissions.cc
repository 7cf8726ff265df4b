#include "services/registry/rules/submissions.h"

#include <string>

#include "common/base/size_text.h"
#include "common/base/time_text.h"
#include "common/game/limits.h"
#include "common/game/settings.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

// Going back to an earlier version stores no files, but it costs a check and lengthens the log.
constexpr uint32_t kSubmissionsPerPlayer = 2 * limits::kVersionsPerPlayer;

template <typename... Pieces>
absl::Status TooManyVersions(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kResourceExhausted, "too_many_versions", sentence...);
}

absl::Status CheckIsOpenTo(const Season& season, Instant now, const FilesDigest& files) {
  const v1::SubmissionSettings& settings = season.settings().submissions();
  if (settings.has_close() && now >= Instant(settings.close())) {
    return NotNow("submissions_closed", "submissions closed at ",
                  FormatInstant(TimeOf(Instant(settings.close()))),
                  "; the version that you had then plays on");
  }
  if (files.size <= static_cast<uint64_t>(settings.upload_bytes())) return absl::OkStatus();
  return Invalid("bot_too_large", "this bot's files take more than ",
                 RoughSize(settings.upload_bytes()), "; leave out those that it does not need");
}

absl::Status CheckHasRoom(const Season& season, const SubmittedBot& bot, const FilesDigest& files) {
  uint64_t stored = files.size;
  uint32_t submissions = 0;
  for (const VersionRecord& version : bot.versions) {
    stored += version.size;
    submissions += version.submissions;
  }
  if (submissions >= kSubmissionsPerPlayer) {
    return TooManyVersions("a player may submit ", kSubmissionsPerPlayer,
                           " times in a season; the version that you have plays on");
  }
  if (bot.WithHash(AsView(files.hash)) != 0) return absl::OkStatus();
  if (bot.versions.size() >= limits::kVersionsPerPlayer) {
    return TooManyVersions("a player has at most ", limits::kVersionsPerPlayer,
                           " versions in a season; you can still go back to one of them");
  }
  const int64_t room =
      limits::kUploadsStoredPerPlayer * season.settings().submissions().upload_bytes();
  if (bot.versions.empty() || stored <= static_cast<uint64_t>(room)) return absl::OkStatus();
  return TooManyVersions("a player's versions may take ", RoughSize(room),
                         " in all; submit a smaller one, or go back to an earlier one");
}

}  // namespace

absl::Status CheckTakesSubmissions(const Season& season) {
  if (TakesSubmissions(season.settings())) return absl::OkStatus();
  return NotNow("no_submissions",
                "this season takes no submissions; connect your bot with `darkforest bot`");
}

Decision DecideSubmission(const Season& season, Instant now, PlayerNumber player,
                          const FilesDigest& files) {
  DF_RETURN_IF_ERROR(CheckTakesSubmissions(season));
  if (season.ended()) return NotNow("submissions_closed", "the season has ended");
  if (!season.roster().IsActive(player)) {
    return NotNow("not_active", "you are out of this season; `darkforest status` says why");
  }
  const SubmittedBot& bot = season.versions().Of(player);
  // A final takes its players' bots as they are, even if it is closed to new ones.
  const bool is_carried_over = season.facts().from_season() != 0 && bot.versions.empty() &&
                               now == Instant(season.facts().created_at()) &&
                               files.size <= uint64_t{limits::kUploadBytes};
  if (!is_carried_over) DF_RETURN_IF_ERROR(CheckIsOpenTo(season, now, files));
  DF_RETURN_IF_ERROR(CheckHasRoom(season, bot, files));

  const uint32_t earlier = bot.WithHash(AsView(files.hash));
  v1::Event event;
  v1::VersionSubmitted& submitted = *event.mutable_version_submitted();
  season.roster().SetPlayerAndName(submitted, player);
  submitted.set_version(earlier != 0 ? earlier : bot.versions.size() + 1);
  submitted.set_hash(AsString(files.hash));
  submitted.set_size(earlier != 0 ? bot[earlier].size : files.size);
  return event;
}

absl::Status CheckMayPass(const Season& season, PlayerNumber player) {
  if (season.ended()) return NotNow("ended", "the season ended before its check was done");
  if (season.roster().IsActive(player)) return absl::OkStatus();
  return NotNow("not_active", "its author was out of the season before its check was done");
}

Decision DecideCheck(const Season& season, PlayerNumber player, bool passed) {
  const uint32_t version = season.versions().Of(player).waiting;
  if (version == 0) return NotNow("no_check", "no version of that player waits for its check");
  if (passed) DF_RETURN_IF_ERROR(CheckMayPass(season, player));
  v1::Event event;
  v1::VersionChecked& checked = *event.mutable_version_checked();
  season.roster().SetPlayerAndName(checked, player);
  checked.set_version(version);
  checked.set_passed(passed);
  return event;
}

absl::StatusOr<uint32_t> SubmitVersion(SeasonTransaction& txn, PlayerNumber player,
                                       const FilesDigest& files) {
  const Instant now = txn.Begin();
  const Season& season = txn.season();
  DF_RETURN_IF_ERROR(CheckTakesSubmissions(season));
  const SubmittedBot& bot = season.versions().Of(player);
  const uint32_t chosen = bot.waiting != 0 ? bot.waiting : bot.playing;
  if (chosen != 0 && bot[chosen].hash == files.hash) return chosen;
  DF_RETURN_IF_ERROR(txn.Conclude(DecideSubmission(season, now, player, files), now));
  return season.versions().Of(player).WithHash(AsView(files.hash));
}

v1::Version DescribeVersion(const Season& season, PlayerNumber player, uint32_t version) {
  const VersionRecord& record = season.versions().Of(player)[version];
  const VersionScores scores = season.results().ScoresOf(player, version);
  v1::Version view;
  view.set_number(version);
  view.set_hash(AsString(record.hash));
  view.set_size(record.size);
  view.set_submitted_at(record.submitted_at.value());
  view.set_state(record.state);
  view.set_matches(scores.matches);
  if (scores.matches > 0) view.set_mean_points(scores.Mean());
  if (scores.matches > 1) view.set_margin(scores.Margin());
  return view;
}

}  // namespace darkforest::registry
