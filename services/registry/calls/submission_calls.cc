#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/bot_files.h"
#include "common/game/limits.h"
#include "common/game/settings.h"
#include "services/registry/calls/calls.h"
#include "services/registry/leases/bot_updater.h"
#include "services/registry/leases/runners.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

absl::Status UnknownVersion(uint32_t version) {
  return Unknown("unknown_version",
                 version == 0 ? "no version of this player's plays"
                              : absl::StrCat("this player has no version ", version),
                 "; `darkforest submissions` lists theirs");
}

// The player whose code or logs are asked for, if the caller may have them.
absl::StatusOr<PlayerNumber> AuthorMeant(const ReadContext& context, const std::string& name) {
  const v1::Role role = context.caller.role;
  if (role == v1::ROLE_ADMIN) return context.PlayerMeant(name);
  if (role == v1::ROLE_PLAYER) {
    DF_ASSIGN_OR_RETURN(const PlayerNumber player, context.PlayerMeant(name));
    if (player == context.caller.player) return player;
  }
  const bool is_known = role != v1::ROLE_UNSPECIFIED;
  return Refusal(
      is_known ? absl::StatusCode::kPermissionDenied : absl::StatusCode::kUnauthenticated,
      is_known ? "wrong_role" : "unknown_token",
      "a bot's files, checks and logs are for its author and the admin; call with the "
      "token of either");
}

absl::StatusOr<PartSlice> ReadWholePart(Store& store, VersionKey id, VersionPart part) {
  return store.bots().ReadVersionPart(id, part, 0, limits::kHostingMessageBytes);
}

absl::StatusOr<v1::BotFiles> ReadBotFiles(Store& store, VersionKey id) {
  DF_ASSIGN_OR_RETURN(const PartSlice packed, ReadWholePart(store, id, VersionPart::kFiles));
  return UnpackBotFiles(packed.bytes);
}

absl::StatusOr<std::string> WhyNotChecked(Store& store, VersionKey id) {
  DF_ASSIGN_OR_RETURN(const Runners runners, Runners::Read(store));
  if (runners.empty()) return std::string(kNoRunner);
  DF_ASSIGN_OR_RETURN(const std::vector<CheckRow> checks, store.bots().ListChecks(kChecksInView));
  const auto own = std::ranges::find(checks, id, &CheckRow::id);
  if (own != checks.end() && runners.IsBusyWith(*own)) {
    return own->claims > 0 ? "a runner is building and trying it"
                           : "a runner is still busy with the version before it";
  }
  const auto ahead = own - checks.begin();
  if (ahead == 0) return "it is next to be checked";
  return absl::StrCat("it is number ", ahead + 1, " in the queue of checks");
}

absl::Status AddCheck(Store& store, VersionKey id, v1::GetVersionResponse& response) {
  if (response.version().state() == v1::VERSION_STATE_CHECKING) {
    DF_ASSIGN_OR_RETURN(*response.mutable_waiting_for(), WhyNotChecked(store, id));
    return absl::OkStatus();
  }
  const absl::StatusOr<PartSlice> check = ReadWholePart(store, id, VersionPart::kCheck);
  // A version that was replaced while it waited has none.
  if (absl::IsNotFound(check.status())) return absl::OkStatus();
  DF_RETURN_IF_ERROR(check.status());
  if (response.mutable_check()->ParseFromString(check->bytes)) return absl::OkStatus();
  return Refusal(absl::StatusCode::kDataLoss, "damaged_bot",
                 "this version's stored check cannot be read; submit it again");
}

absl::Status NoBotLog(uint32_t match) {
  return Unknown("no_log", "this player's submitted bot has no log",
                 match == 0 ? "" : absl::StrCat(" of match ", match),
                 "; one comes when it has played a match, and goes when that is pruned");
}

}  // namespace

absl::StatusOr<int64_t> Handle(const ReadContext& context, const UploadLimitRequest&) {
  DF_RETURN_IF_ERROR(CheckTakesSubmissions(context.present()));
  return context.present().settings().submissions().upload_bytes();
}

absl::StatusOr<Upload> PrepareUpload(const v1::SubmitRequest& request, int64_t most_bytes) {
  Upload upload = {.in_season = request.season()};
  if (request.bot_case() == v1::SubmitRequest::kVersion) {
    upload.earlier_version = request.version();
    return upload;
  }
  DF_RETURN_IF_ERROR(CheckBotFiles(request.files(), most_bytes, limits::kUploadFiles));
  // Unknown fields would be stored without counting towards the size.
  v1::BotFiles files = request.files();
  files.DiscardUnknownFields();
  upload.digest = {HashOf(files), static_cast<uint64_t>(SizeOf(files))};
  upload.packed = PackBotFiles(files);
  return upload;
}

absl::StatusOr<v1::SubmitResponse> Handle(BatchContext& batch, const Upload& upload) {
  const PlayerNumber player = batch.caller.player;
  const SubmittedBot& bot = batch.season.versions().Of(player);
  FilesDigest digest = upload.digest;
  if (const std::optional<uint32_t> earlier = upload.earlier_version) {
    if (!bot.Has(*earlier)) return UnknownVersion(*earlier);
    digest = {bot[*earlier].hash, bot[*earlier].size};
  }
  v1::SubmitResponse response;
  response.set_repeat(bot.WithHash(AsView(digest.hash)) != 0);
  DF_ASSIGN_OR_RETURN(const uint32_t version,
                      batch.bots.Submit(batch.txn, player, digest, upload.packed));
  *response.mutable_version() = DescribeVersion(batch.season, player, version);
  *response.mutable_receipt() = batch.Receipt();
  return response;
}

absl::StatusOr<v1::ListVersionsResponse> Handle(const ReadContext& context,
                                                const v1::ListVersionsRequest& request) {
  DF_ASSIGN_OR_RETURN(const PlayerNumber player, context.PlayerMeant(request.player()));
  const Season& season = context.SeasonAbout(request.player());
  v1::ListVersionsResponse response;
  for (uint32_t version = 1; season.versions().Of(player).Has(version); ++version) {
    *response.add_versions() = DescribeVersion(season, player, version);
  }
  return response;
}

absl::StatusOr<Draft<v1::GetVersionResponse>> Handle(const ReadContext& context,
                                                     const v1::GetVersionRequest& request) {
  DF_ASSIGN_OR_RETURN(const PlayerNumber player, AuthorMeant(context, request.player()));
  const Season& season = context.present();
  const SubmittedBot& bot = season.versions().Of(player);
  const uint32_t version = request.version() != 0 ? request.version() : bot.playing;
  if (!bot.Has(version)) return UnknownVersion(version);

  Draft<v1::GetVersionResponse> draft;
  *draft.response.mutable_version() = DescribeVersion(season, player, version);
  draft.complete = [id = VersionKey{season.id(), player.value(), version},
                    with_files = request.with_files()](
                       Store& store, v1::GetVersionResponse& response) -> absl::Status {
    if (with_files) {
      DF_ASSIGN_OR_RETURN(*response.mutable_files(), ReadBotFiles(store, id));
    }
    return AddCheck(store, id, response);
  };
  return draft;
}

absl::StatusOr<Draft<v1::GetBotLogResponse>> Handle(const ReadContext& context,
                                                    const v1::GetBotLogRequest& request) {
  DF_ASSIGN_OR_RETURN(const PlayerNumber player, AuthorMeant(context, request.player()));
  const Season& season = context.present();
  const uint32_t wanted = request.match();
  const uint32_t latest =
      season.LatestMatchOf(player, wanted != 0 ? wanted : season.matches().size());
  if (latest == 0 || (wanted != 0 && latest != wanted)) return NoBotLog(wanted);

  Draft<v1::GetBotLogResponse> draft;
  draft.complete = [at_most = MatchId{season.id(), latest}, player, wanted,
                    bot = season.versions().Of(player)](
                       Store& store, v1::GetBotLogResponse& response) -> absl::Status {
    DF_ASSIGN_OR_RETURN(const std::string bytes, store.bots().ReadBotLog(at_most, player.value()));
    v1::SeatLog seat;
    if (bytes.empty() || !seat.ParseFromString(bytes) || (wanted != 0 && seat.match() != wanted)) {
      return NoBotLog(wanted);
    }
    // A log that came late, after a restore, may be that of another player who had this number.
    if (bot.WithHash(seat.id().hash()) == 0) return NoBotLog(wanted);
    response.set_match(seat.match());
    response.set_version(seat.id().version());
    *response.mutable_log() = std::move(*seat.mutable_log());
    return absl::OkStatus();
  };
  return draft;
}

absl::StatusOr<Draft<v1::AwaitWorkResponse>> Handle(BatchContext& batch,
                                                    const ClaimCheckRequest& request) {
  Draft<v1::AwaitWorkResponse> draft;
  DF_ASSIGN_OR_RETURN(const bool claimed,
                      batch.bots.Claim(batch.txn, request.seen, request.runner_id));
  if (!claimed) return draft;
  const VersionKey id = request.seen.id;
  v1::ClaimedCheck& check = *draft.response.mutable_check();
  check.mutable_id()->set_season(id.season);
  check.mutable_id()->set_player(id.player);
  check.mutable_id()->set_version(id.version);
  check.mutable_id()->set_hash(
      AsString(batch.season.versions().Of(PlayerNumber(id.player))[id.version].hash));
  *check.mutable_settings() = batch.season.settings().matches();
  *check.mutable_limits() = LimitsOnBots(batch.season.settings());
  draft.complete = [id](Store& store, v1::AwaitWorkResponse& response) -> absl::Status {
    DF_ASSIGN_OR_RETURN(*response.mutable_check()->mutable_files(), ReadBotFiles(store, id));
    return absl::OkStatus();
  };
  return draft;
}

absl::StatusOr<v1::FinishCheckResponse> Handle(BatchContext& batch,
                                               const v1::FinishCheckRequest& request) {
  DF_RETURN_IF_ERROR(batch.bots.Finish(batch.txn, request));
  return v1::FinishCheckResponse();
}

absl::StatusOr<Draft<v1::GetBuildResponse>> Handle(const ReadContext& context,
                                                   const v1::GetBuildRequest& request) {
  const auto no_build = [] {
    return Unknown("no_build", "that version neither plays nor has a seat, so it has no build");
  };
  const v1::VersionId& named = request.id();
  if (!HasVersion(context.present(), named)) return no_build();
  Draft<v1::GetBuildResponse> draft;
  draft.complete = [id = VersionKey{context.season.id(), named.player(), named.version()},
                    offset = std::min<uint64_t>(request.offset(), limits::kHostingMessageBytes),
                    no_build](Store& store, v1::GetBuildResponse& response) -> absl::Status {
    absl::StatusOr<PartSlice> slice =
        store.bots().ReadVersionPart(id, VersionPart::kBuild, offset, limits::kReplayChunkBytes);
    if (!slice.ok()) return absl::IsNotFound(slice.status()) ? no_build() : slice.status();
    response.set_data(std::move(slice->bytes));
    response.set_size(slice->whole_size);
    return absl::OkStatus();
  };
  return draft;
}

}  // namespace darkforest::registry
