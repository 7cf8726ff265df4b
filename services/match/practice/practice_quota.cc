#include "services/match/practice/practice_quota.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/game/limits.h"

namespace darkforest {
namespace {

constexpr absl::Duration kSweepAccountsEvery = absl::Minutes(1);

template <typename... Pieces>
absl::Status OverQuota(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kResourceExhausted, "practice_quota", sentence...,
                 ", or run darkforest-match --practice-only yourself");
}

}  // namespace

absl::Status PracticeQuota::OpenStream(const PlayerKey& player, absl::Time now) {
  // An account is kept until `paid_at`, so that a player cannot escape a wait by reconnecting.
  if (now >= next_sweep_) {
    next_sweep_ = now + kSweepAccountsEvery;
    absl::erase_if(players_, [now](const auto& entry) {
      return entry.second.streams == 0 && entry.second.paid_at <= now;
    });
  }
  Account& account = players_[player];
  if (account.streams >= limits::kPracticeStreamsPerPlayer) {
    return OverQuota("a player may have ", limits::kPracticeStreamsPerPlayer,
                     " Practice streams here; close one");
  }
  ++account.streams;
  return absl::OkStatus();
}

void PracticeQuota::CloseStream(const PlayerKey& player) { --players_.at(player).streams; }

absl::Status PracticeQuota::Resize(const PlayerKey& player, size_t from_bytes, size_t to_bytes) {
  Account& account = players_.at(player);
  const size_t own = account.bytes - from_bytes + to_bytes;
  const size_t all = server_.bytes - from_bytes + to_bytes;
  if (own > limits::kPracticeBytesPerPlayer) {
    return OverQuota("your matches would take ", (own >> 20) + 1, " MiB of the ",
                     limits::kPracticeBytesPerPlayer >> 20,
                     " MiB that a player may use here; ask for fewer matches or house bots");
  }
  if (all > limits::kPracticeBytesPerServer) {
    return OverQuota("the ", limits::kPracticeBytesPerServer >> 20,
                     " MiB that this server has for Practice are taken; try later");
  }
  account.bytes = own;
  server_.bytes = all;
  return absl::OkStatus();
}

void PracticeQuota::Charge(const PlayerKey& player, absl::Duration work, absl::Time now) {
  Account& account = players_.at(player);
  account.paid_at = std::max(account.paid_at, now) + std::max(work, kLeastWork) * kShares;
  server_.paid_at = std::max(server_.paid_at, now) + kLeastWork;
}

absl::Time PracticeQuota::NextAllowedAt(const PlayerKey& player) const {
  return std::max(players_.at(player).paid_at, server_.paid_at) - kBurst;
}

}  // namespace darkforest
