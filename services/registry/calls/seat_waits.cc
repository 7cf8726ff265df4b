#include "services/registry/calls/seat_waits.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "services/registry/calls/rounds.h"
#include "services/registry/leases/runners.h"
#include "services/registry/rules/decisions.h"

namespace darkforest::registry {
namespace {

// Renew runs every 2 s, so a caller gets a message at least every 15 s.
constexpr absl::Duration kRenewWaitEvery = absl::Seconds(12);

// A running match is played out even after the season's end, so a seat in one is still given.
absl::Status CheckMayWait(const Season& season, PlayerNumber player, bool seated) {
  if (!seated && !season.settings().matches().enabled()) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "no_matches",
                   "this season has no matches; only check in");
  }
  if (!seated && season.settings().bots() == v1::BOTS_SUBMITTED) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "submitted_only",
                   "this season seats only submitted bots; upload yours with `darkforest submit`");
  }
  if (!seated && season.ended()) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "ended",
                   "the season has ended, and no more rounds will open; see its standings");
  }
  if (!season.roster().IsActive(player) && !season.IsReturning(player)) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "not_active",
                   "you are out of this season, and only active players are seated; `darkforest "
                   "status` says why");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SeatWaits::Add(const ReadContext& context, uint32_t after_match,
                            std::shared_ptr<SeatStream> stream) {
  const Season& season = context.season;
  const PlayerNumber player = context.caller.player;
  Wait wait = {.stream = std::move(stream),
               .player = player,
               .token_hash = season.roster()[player].token_hash,
               .after_match = after_match,
               .renewed_at = context.now};
  // Any other number is that of a match that is over, or was lost in a restore.
  if (season.MatchOf(player) == after_match) wait.skipped_seed = season.SeedOf(after_match);
  DF_RETURN_IF_ERROR(CheckMayWait(season, player, MatchFor(season, wait) != 0));
  waits_.push_back(std::move(wait));
  seen_[player.value()] = true;
  reviewed_.reset();
  return absl::OkStatus();
}

// A caller who has left may be back soon, and so still counts, unless a submission can play for
// them.
void SeatWaits::See(const Season& season, const Wait& wait) {
  seen_[wait.player.value()] = !wait.stream->gone() || VersionToSeat(season, wait.player, {}) == 0;
}

void SeatWaits::Renew(const Season& season, absl::Time now) {
  std::erase_if(waits_, [&](Wait& wait) {
    const bool gone = wait.stream->gone();
    const bool due = gone || now - wait.renewed_at >= kRenewWaitEvery;
    // A player's later stream has the last word.
    if (due || seen_.contains(wait.player.value())) See(season, wait);
    if (due) {
      wait.renewed_at = now;
      wait.owed_news = true;
      reviewed_.reset();
    }
    return gone;
  });
}

bool SeatWaits::StoreSeen(Store& store, uint32_t season, absl::Time now) {
  if (seen_.empty()) return false;
  // The order is ascending, as in every replica, so that no two deadlock.
  for (const auto& [player, counts] : seen_) {
    store.MarkWaiting(season, {player}, counts ? now : now - kStillWaiting);
  }
  seen_.clear();
  return true;
}

void SeatWaits::Review(const ReadContext& context, Store& store, absl::Time clock) {
  if (waits_.empty() || reviewed_ == context.tip) return;
  reviewed_ = context.tip;
  HostAddresses hosts(store, context.season.id(), clock);
  std::string why_no_round = WhyNoRound(context.season, context.row, context.now);
  if (WantsRunner(context.season, context.now)) {
    const absl::StatusOr<Runners> runners = Runners::Read(store);
    if (runners.ok() && runners->empty()) why_no_round = std::string(kNoRunner);
  }
  std::erase_if(waits_, [&](Wait& wait) { return ReviewWait(context, why_no_round, hosts, wait); });
}

void SeatWaits::RefuseAll(const absl::Status& status) {
  for (const Wait& wait : std::exchange(waits_, {})) wait.stream->Tell(status);
}

uint32_t SeatWaits::MatchFor(const Season& season, const Wait& wait) {
  if (season.IsReturning(wait.player) || season.SeatedVersionOf(wait.player) != 0) return 0;
  const uint32_t match = season.MatchOf(wait.player);
  return season.SeedOf(match) == wait.skipped_seed ? 0 : match;
}

bool SeatWaits::ReviewWait(const ReadContext& context, const std::string& why_no_round,
                           HostAddresses& hosts, Wait& wait) {
  const Season& season = context.season;
  const uint32_t match = MatchFor(season, wait);
  absl::Status status = CheckMayWait(season, wait.player, match != 0);
  if (status.ok() && season.roster()[wait.player].token_hash != wait.token_hash) {
    status = Refusal(absl::StatusCode::kUnauthenticated, "unknown_token",
                     "this token was reset; ask the organiser for the new one");
  }
  if (!status.ok()) {
    wait.stream->Tell(status);
    return true;
  }

  const uint32_t own_match = season.MatchOf(wait.player);
  const auto recurring = recurring_.find(wait.player);
  if (match != 0 ||
      (recurring != recurring_.end() && recurring->second.seed == season.SeedOf(own_match))) {
    const LeaseRow* const lease = hosts.LeaseOf(own_match);
    if (lease != nullptr && (match != 0 || lease->fence != recurring->second.fence)) {
      GiveSeat(season, *lease, wait);
      return true;
    }
    // A host claims a match without an event, so the next poll must look again.
    reviewed_.reset();
  }
  if (std::exchange(wait.owed_news, false)) {
    v1::AwaitSeatResponse news;
    news.mutable_waiting()->set_reason(
        match == 0 ? why_no_round
                   : absl::StrCat("match ", match, " waits for a match service to take it"));
    wait.stream->Tell(std::move(news));
  }
  return false;
}

void SeatWaits::GiveSeat(const Season& season, const LeaseRow& lease, const Wait& wait) {
  const uint32_t match = lease.id.match;
  if (match == wait.after_match) {
    recurring_[wait.player] = {season.SeedOf(match), lease.fence};
  } else {
    recurring_.erase(wait.player);
  }
  See(season, wait);
  v1::AwaitSeatResponse news;
  v1::Assignment& seat = *news.mutable_seat();
  seat.set_season(season.id());
  seat.set_match(match);
  seat.set_address(lease.address);
  seat.set_seed_hash(season.running().at(match).opened().seed_hash());
  wait.stream->Tell(std::move(news));
}

}  // namespace darkforest::registry
