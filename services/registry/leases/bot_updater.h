#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/runner_service.pb.h"
#include "services/registry/log/bot_store.h"
#include "services/registry/rules/season_transaction.h"
#include "services/registry/rules/submissions.h"

namespace darkforest::registry {

// Keeps what is stored of a season's submitted bots in step with its log, within one batch: their
// files, the checks that they wait for, and the builds of those that play.
class BotUpdater {
 public:
  // Make it before the batch's first event. `clock` is the database's.
  BotUpdater(Store& store, const Season& season, absl::Time clock);

  // As SubmitVersion. `packed` is needed only for files that the player has not submitted before.
  absl::StatusOr<uint32_t> Submit(SeasonTransaction& txn, PlayerNumber player,
                                  const FilesDigest& files, absl::string_view packed);

  // Gives a runner the check that `seen` shows, and returns whether it did. It does not if the row
  // has changed since, or if the version can no longer pass, and then fails it.
  absl::StatusOr<bool> Claim(SeasonTransaction& txn, const CheckRow& seen,
                             const std::string& runner_id);

  // Does nothing unless that runner still has that check.
  absl::Status Finish(SeasonTransaction& txn, const v1::FinishCheckRequest& request);

  // Stores a finalist's version as their first in this season.
  void CarryOver(VersionKey from, PlayerNumber to);

  // Deletes the builds that no seat can need any more. Call it after the batch's last event.
  void Close();

  // Whether it has changed the queue of checks, which a claim does without any event.
  bool changed_checks() const { return changed_checks_; }

 private:
  VersionKey KeyOf(PlayerNumber player, uint32_t version) const {
    return {season_.id(), player.value(), version};
  }
  absl::Status Conclude(SeasonTransaction& txn, PlayerNumber player, v1::Check check,
                        absl::string_view build);

  BotStore& store_;
  const Season& season_;
  const absl::Time clock_;
  const size_t seats_before_;
  // Versions that have a build, and have been replaced or have left a seat.
  std::vector<VersionKey> maybe_unused_;
  bool changed_checks_ = false;
};

// Whether the season has that version, with that hash.
bool HasVersion(const Season& season, const v1::VersionId& id);

}  // namespace darkforest::registry
