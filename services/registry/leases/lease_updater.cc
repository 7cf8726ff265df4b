#include "services/registry/leases/lease_updater.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "services/registry/log/bot_store.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/identities.h"
#include "services/registry/rules/retention.h"

namespace darkforest::registry {

LeaseUpdater::LeaseUpdater(Store& store, uint32_t id, const Season& season, absl::Time clock)
    : store_(store),
      id_(id),
      season_(season),
      clock_(clock),
      matches_before_(season.matches().size()),
      access_before_(season.facts().access_revision()) {
  for (const auto& [match, running] : season.running()) running_before_.push_back({id, match});
}

void LeaseUpdater::ExpectOnly(const std::vector<uint32_t>& matches) {
  for (const uint32_t match : matches) {
    if (season_.running().contains(match)) expected_.push_back({id_, match});
  }
}

absl::StatusOr<v1::WriteOutcome> LeaseUpdater::Finish(SeasonTransaction& txn,
                                                      const v1::TickWrite& write) {
  const MatchId id = IdOf(write.lease());
  if (locked_.empty()) DF_RETURN_IF_ERROR(Lock(expected_.empty() ? running_before_ : expected_));
  if (!locked_.contains(id)) {
    DF_ASSIGN_OR_RETURN(Leases over, LockLeases(store_, {id}));
    return over.empty() ? v1::WRITE_OUTCOME_VOIDED : Admit(over.at(id), write, clock_);
  }
  const v1::MatchState state = season_.matches()[id.match - 1].state;
  if (state == v1::MATCH_STATE_VOIDED) return v1::WRITE_OUTCOME_VOIDED;

  LeaseRow& lease = locked_.at(id);
  const v1::WriteOutcome outcome = Admit(lease, write, clock_);
  if (outcome == v1::WRITE_OUTCOME_FENCED || state == v1::MATCH_STATE_SCORED) return outcome;
  if (outcome == v1::WRITE_OUTCOME_VOIDED) {
    DF_RETURN_IF_ERROR(VoidMatch(txn, id.match, WhyVoid(lease.state)));
    return outcome;
  }
  const absl::Status scored =
      ScoreMatch(txn, id.match, write.result(), Sha256({write.replay()}), write.missed_ticks());
  if (!scored.ok()) {
    // Its host would only send the same again, and the season would wait for ever.
    DF_RETURN_IF_ERROR(VoidMatch(
        txn, id.match, absl::StrCat("its host's result was refused: ", SentenceOf(scored))));
    return v1::WRITE_OUTCOME_VOIDED;
  }
  store_.PutPart(id, MatchPart::kReplay, write.replay());
  return outcome;
}

absl::StatusOr<uint32_t> LeaseUpdater::Prune(SeasonTransaction& txn,
                                             const v1::PruneReplaysRequest& request) {
  const uint32_t first = season_.pruned_matches() + 1;
  DF_ASSIGN_OR_RETURN(const std::vector<uint32_t> pruned, PruneReplays(txn, request));
  for (const uint32_t match : pruned) {
    store_.DeletePart({id_, match}, MatchPart::kReplay);
    store_.bots().DeleteBotLogs({id_, match});
  }
  for (uint32_t match = first; match <= season_.pruned_matches(); ++match) {
    // A voided match may have no replay, and its bots' logs all the same.
    if (season_.StateOf(match) == v1::MATCH_STATE_VOIDED) store_.bots().DeleteBotLogs({id_, match});
  }
  return pruned.size();
}

absl::Status LeaseUpdater::PruneOldMatches(SeasonTransaction& txn) {
  if (!season_.settings().has_keep_replays_seconds()) return absl::OkStatus();
  const std::optional<Instant> before = NextPruning(season_, txn.Begin());
  if (!before) return absl::OkStatus();
  v1::PruneReplaysRequest request;
  request.set_before(before->value());
  DF_RETURN_IF_ERROR(Prune(txn, request).status());
  // A lease answers its host's retries, which are long over by now.
  store_.DeleteLeasesUpTo({id_, season_.pruned_matches()});
  return absl::OkStatus();
}

absl::Status LeaseUpdater::Close() {
  const auto& running = season_.running();
  const bool access_changed = season_.facts().access_revision() != access_before_;
  std::vector<MatchId> changed;
  std::ranges::copy_if(running_before_, std::back_inserter(changed), [&](MatchId id) {
    return access_changed || season_.StateOf(id.match) != v1::MATCH_STATE_RUNNING;
  });
  DF_RETURN_IF_ERROR(Lock(std::move(changed)));
  for (auto& [id, lease] : locked_) {
    if (!running.contains(id.match)) {
      Retire(lease);
    } else if (access_changed) {
      PutAccess(lease, running.at(id.match));
    }
  }
  for (auto match = running.upper_bound(matches_before_); match != running.end(); ++match) {
    Open(match->second);
  }
  return absl::OkStatus();
}

absl::Status LeaseUpdater::Lock(std::vector<MatchId> matches) {
  std::erase_if(matches, [this](MatchId id) { return locked_.contains(id); });
  if (matches.empty()) return absl::OkStatus();
  DF_ASSIGN_OR_RETURN(Leases more, LockLeases(store_, std::move(matches)));
  locked_.merge(more);
  return absl::OkStatus();
}

void LeaseUpdater::Open(const v1::RunningMatch& match) {
  v1::ClaimedMatch setup;
  setup.set_round(match.opened().round());
  *setup.mutable_settings() = season_.facts().round_settings();
  setup.set_seed(match.seed());
  *setup.mutable_seats() = match.opened().seats();
  const bool needs_runner = HasSubmittedBot(match.opened());
  if (needs_runner) {
    *setup.mutable_limits() = season_.facts().round_limits();
    for (const v1::Seat& seat : setup.seats()) {
      const SubmittedBot& bot = season_.versions().Of(PlayerOf(seat));
      setup.add_version_hashes(seat.version() == 0 ? "" : AsString(bot[seat.version()].hash));
    }
  }
  // A restore can bring a match's number round again. Fencing numbers start from the clock, so that
  // they exceed those of the lost match with that number.
  LeaseRow lease{.id = {id_, match.opened().match()},
                 .fence = static_cast<uint64_t>(absl::ToUnixMicros(clock_)),
                 .expires_at = clock_,
                 .needs_runner = needs_runner};
  store_.PutPart(lease.id, MatchPart::kSetup, setup.SerializeAsString());
  PutAccess(lease, match);
}

void LeaseUpdater::Retire(LeaseRow& lease) {
  const bool scored = season_.matches()[lease.id.match - 1].state == v1::MATCH_STATE_SCORED;
  lease.state = scored ? LeaseState::kScored : LeaseState::kVoided;
  store_.PutLease(lease);
  store_.DeleteTicks(lease.id);
  store_.DeletePart(lease.id, MatchPart::kSetup);
  store_.DeletePart(lease.id, MatchPart::kAccess);
}

void LeaseUpdater::PutAccess(LeaseRow& lease, const v1::RunningMatch& match) {
  const v1::MatchAccess access = AccessTo(season_, match);
  lease.access_revision = access.revision();
  store_.PutLease(lease);
  store_.PutPart(lease.id, MatchPart::kAccess, access.SerializeAsString());
}

}  // namespace darkforest::registry
