#include "services/registry/ledger/seat_waits.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/core/status.h"
#include "services/registry/ledger/lease.h"
#include "services/registry/ledger/rounds.h"

namespace darkforest::registry {
namespace {

// With the two seconds between notes, a caller hears something at least every 15.
constexpr absl::Duration kRenewWaitEvery = absl::Seconds(12);

// A running match is played out even after the season's end, so a seat in one is still given.
absl::Status CheckMayWait(const Season& season, PlayerNumber player, bool seated) {
  if (!seated && !season.settings().matches().enabled()) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "no_matches",
                   "this season has no matches; only check in");
  }
  if (!seated && season.ended()) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "ended",
                   "the season has ended, and no more rounds will open; see its standings");
  }
  if (!season.roster().IsActive(player)) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "not_active",
                   "you are out of this season, and only active players are seated; `darkforest "
                   "status` says why");
  }
  return absl::OkStatus();
}

// The match in which the player has a seat that they have not asked to skip, or 0.
uint32_t SeatAfter(const Season& season, PlayerNumber player, uint32_t after_match) {
  const uint32_t match = season.MatchOf(player);
  return match > after_match ? match : 0;
}

}  // namespace

absl::Status SeatWaits::Add(const Reading& reading, uint32_t after_match,
                            std::shared_ptr<SeatStream> stream) {
  const Season& season = reading.season;
  const PlayerNumber player = reading.caller.player;
  // A match that the log lacks was lost in a restore, and its number will be used again.
  after_match = std::min<size_t>(after_match, season.matches().size());
  DF_RETURN_IF_ERROR(CheckMayWait(season, player, SeatAfter(season, player, after_match) != 0));
  waits_.push_back({.stream = std::move(stream),
                    .player = player,
                    .token_hash = season.roster()[player].token_hash,
                    .after_match = after_match,
                    .renewed_at = reading.now});
  seen_.insert(player);
  reviewed_.reset();
  return absl::OkStatus();
}

void SeatWaits::Renew(absl::Time now) {
  std::erase_if(waits_, [&](Wait& wait) {
    const bool gone = wait.stream->gone();
    if (gone || now - wait.renewed_at >= kRenewWaitEvery) {
      seen_.insert(wait.player);
      wait.renewed_at = now;
      wait.owed_news = true;
      reviewed_.reset();
    }
    return gone;
  });
}

bool SeatWaits::StoreSeen(Store& store, uint32_t season, absl::Time now) {
  if (seen_.empty()) return false;
  store.MarkWaiting(season, std::vector<PlayerNumber>(seen_.begin(), seen_.end()), now);
  seen_.clear();
  return true;
}

void SeatWaits::Review(const Reading& reading, const SeasonRow& row, Store& store,
                       absl::Time clock) {
  if (waits_.empty() || reviewed_ == reading.tip) return;
  reviewed_ = reading.tip;
  const Season& season = reading.season;
  HostAddresses hosts(store, season.id(), clock);

  // Returns whether the wait is over.
  const auto review = [&](Wait& wait) {
    const uint32_t match = SeatAfter(season, wait.player, wait.after_match);
    absl::Status status = CheckMayWait(season, wait.player, match != 0);
    if (status.ok() && season.roster()[wait.player].token_hash != wait.token_hash) {
      status = Refusal(absl::StatusCode::kUnauthenticated, "unknown_token",
                       "this token was reset; ask the organiser for the new one");
    }
    if (!status.ok()) {
      wait.stream->Tell(status);
      return true;
    }
    const std::string address = match == 0 ? "" : hosts.Of(match);
    if (match != 0 && address.empty()) reviewed_.reset();
    if (address.empty() && !std::exchange(wait.owed_news, false)) return false;

    v1::AwaitSeatResponse news;
    if (address.empty()) {
      news.mutable_waiting()->set_reason(
          match == 0 ? WhyNoRound(season, row, reading.now)
                     : absl::StrCat("match ", match, " waits for a match service to take it"));
    } else {
      news.mutable_seat()->set_season(season.id());
      news.mutable_seat()->set_match(match);
      news.mutable_seat()->set_address(address);
      seen_.insert(wait.player);
    }
    wait.stream->Tell(std::move(news));
    return !address.empty();
  };
  std::erase_if(waits_, review);
}

void SeatWaits::RefuseAll(const absl::Status& status) {
  for (const Wait& wait : std::exchange(waits_, {})) wait.stream->Tell(status);
}

}  // namespace darkforest::registry
