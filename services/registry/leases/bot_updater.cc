#include "services/registry/leases/bot_updater.h"

#include <optional>
#include <utility>

#include "absl/types/span.h"
#include "common/base/status.h"
#include "services/registry/leases/runners.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {

bool HasVersion(const Season& season, const v1::VersionId& id) {
  const SubmittedBot& bot = season.versions().Of(PlayerOf(id));
  return bot.Has(id.version()) && AsView(bot[id.version()].hash) == id.hash();
}

BotUpdater::BotUpdater(Store& store, const Season& season, absl::Time clock)
    : store_(store.bots()),
      season_(season),
      clock_(clock),
      seats_before_(season.results().seats().size()) {}

absl::StatusOr<uint32_t> BotUpdater::Submit(SeasonTransaction& txn, PlayerNumber player,
                                            const FilesDigest& files, absl::string_view packed) {
  const size_t versions_before = season_.versions().Of(player).versions.size();
  const uint32_t waiting_before = season_.versions().Of(player).waiting;
  DF_ASSIGN_OR_RETURN(const uint32_t version, SubmitVersion(txn, player, files));
  if (version > versions_before) {
    store_.PutVersionPart(KeyOf(player, version), VersionPart::kFiles, packed);
  }
  const uint32_t waiting = season_.versions().Of(player).waiting;
  if (waiting == waiting_before) return version;
  changed_checks_ = true;
  if (waiting == 0) {
    store_.DeleteCheck(season_.id(), player.value());
  } else {
    store_.PutCheck({.id = KeyOf(player, waiting), .queued_at = clock_});
  }
  return version;
}

absl::StatusOr<bool> BotUpdater::Claim(SeasonTransaction& txn, const CheckRow& seen,
                                       const std::string& runner_id) {
  DF_ASSIGN_OR_RETURN(const std::optional<CheckRow> row,
                      store_.ReadCheck(season_.id(), seen.id.player));
  if (row != seen) return false;
  const PlayerNumber player(seen.id.player);
  if (seen.claims >= kClaimsPerCheck || !CheckMayPass(season_, player).ok()) {
    v1::Check check;
    if (seen.claims >= kClaimsPerCheck) {
      check.set_failure("three runners in a row stopped answering while they checked it");
    }
    DF_RETURN_IF_ERROR(Conclude(txn, player, std::move(check), ""));
    return false;
  }
  store_.PutCheck({seen.id, seen.queued_at, seen.claims + 1, runner_id, clock_});
  changed_checks_ = true;
  return true;
}

absl::Status BotUpdater::Finish(SeasonTransaction& txn, const v1::FinishCheckRequest& request) {
  if (request.check().failure().empty() && request.build().empty()) {
    return Invalid("invalid_check", "a check that passed must bring its build");
  }
  DF_ASSIGN_OR_RETURN(const std::optional<CheckRow> row,
                      store_.ReadCheck(season_.id(), request.id().player()));
  if (!row || row->claims == 0 || row->runner_id != request.runner_id() ||
      row->id.version != request.id().version() || !HasVersion(season_, request.id())) {
    return absl::OkStatus();
  }
  return Conclude(txn, PlayerOf(request.id()), request.check(), request.build());
}

absl::Status BotUpdater::Conclude(SeasonTransaction& txn, PlayerNumber player, v1::Check check,
                                  absl::string_view build) {
  const Instant now = txn.Begin();
  if (const absl::Status barred = CheckMayPass(season_, player);
      !barred.ok() && check.failure().empty()) {
    check.set_failure(std::string(SentenceOf(barred)));
  }
  const bool passed = check.failure().empty();
  const VersionKey checked = KeyOf(player, season_.versions().Of(player).waiting);
  const VersionKey playing = KeyOf(player, season_.versions().Of(player).playing);
  DF_RETURN_IF_ERROR(txn.Conclude(DecideCheck(season_, player, passed), now));
  store_.DeleteCheck(season_.id(), player.value());
  store_.PutVersionPart(checked, VersionPart::kCheck, check.SerializeAsString());
  changed_checks_ = true;
  if (!passed) return absl::OkStatus();
  store_.PutVersionPart(checked, VersionPart::kBuild, build);
  if (playing.version != 0) maybe_unused_.push_back(playing);
  return absl::OkStatus();
}

void BotUpdater::CarryOver(VersionKey from, PlayerNumber to) {
  store_.CopyVersion(from, KeyOf(to, 1));
}

void BotUpdater::Close() {
  for (const SeatRecord& seat : absl::MakeSpan(season_.results().seats()).subspan(seats_before_)) {
    if (seat.player != kNobody && seat.bot != 0) {
      maybe_unused_.push_back(KeyOf(seat.player, seat.bot));
    }
  }
  for (const VersionKey& id : maybe_unused_) {
    const PlayerNumber player(id.player);
    if (id.version != season_.versions().Of(player).playing &&
        id.version != season_.SeatedVersionOf(player)) {
      store_.DeleteVersionPart(id, VersionPart::kBuild);
    }
  }
}

}  // namespace darkforest::registry
