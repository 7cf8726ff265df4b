#include "services/match/host/lobby.h"

#include <algorithm>

#include "absl/container/btree_set.h"
#include "common/base/status.h"

namespace darkforest::host {
namespace {

// All the streams that arrive within this time share one call to the registry.
constexpr absl::Duration kBetweenChecks = absl::Milliseconds(10);

}  // namespace

Lobby::Lobby(Scheduler& scheduler, TickWriter& writer, Find find, IsLoading is_loading)
    : scheduler_(scheduler),
      writer_(writer),
      find_(std::move(find)),
      is_loading_(std::move(is_loading)),
      check_(scheduler.NewAlarm([this] { Check(); })) {}

void Lobby::Enter(const MatchKey& key, std::optional<v1::Join> join,
                  std::shared_ptr<Stream> stream) {
  visitors_.push_back({key, std::move(join), std::move(stream), scheduler_.Now()});
  Recheck();
}

void Lobby::Recheck() {
  if (!checking_ && !visitors_.empty()) check_->SetAt(std::max(scheduler_.Now(), next_check_));
}

void Lobby::Sweep() {
  for (const Visitor& visitor : visitors_) {
    const absl::Duration waited = scheduler_.Now() - visitor.came_at;
    const absl::Duration patience =
        is_loading_(visitor.key) ? kSendAwayAfter : kWaitForUnknownMatch;
    if (waited >= patience && !find_(visitor.key)) {
      visitor.stream->Finish(Refusal(absl::StatusCode::kNotFound, "unknown_match", "match ",
                                     visitor.key.second, " of season ", visitor.key.first,
                                     " is not running here; ask the registry where it is"));
    } else if (waited >= kSendAwayAfter) {
      visitor.stream->Finish(RegistryAway());
    }
  }
  std::erase_if(visitors_, [](const Visitor& visitor) { return !visitor.stream->open(); });
  Recheck();
}

void Lobby::Check() {
  const absl::Time now = scheduler_.Now();
  next_check_ = now + kBetweenChecks;
  const bool checks_unknown_tokens = now >= next_unknown_token_check_;
  LiveMatches matches;
  absl::btree_set<MatchKey> listed;
  for (Visitor& visitor : visitors_) {
    const std::shared_ptr<LiveMatch> match = find_(visitor.key);
    if (!match) continue;
    const std::optional<Bytes32>& token_hash = visitor.stream->caller().token_hash;
    if (!token_hash) {
      Admit(visitor, *match);
      continue;
    }
    if (match->stuck()) continue;
    visitor.token_unknown = visitor.token_unknown || !match->Knows(*token_hash);
    if (visitor.token_unknown && !checks_unknown_tokens) {
      check_->SetAt(next_unknown_token_check_);
      continue;
    }
    if (visitor.token_unknown) next_unknown_token_check_ = now + kBetweenUnknownTokenChecks;
    visitor.checking = match;
    if (listed.insert(visitor.key).second) matches.push_back(match);
  }
  std::erase_if(visitors_, [](const Visitor& visitor) { return visitor.stream == nullptr; });
  if (matches.empty()) return;
  check_->Cancel();
  checking_ = true;
  writer_.Renew(matches, [this](bool fresh) { OnChecked(fresh); });
}

void Lobby::OnChecked(bool fresh) {
  checking_ = false;
  if (!fresh) next_check_ = scheduler_.Now() + kRetryAfter;
  for (Visitor& visitor : visitors_) {
    const std::shared_ptr<LiveMatch> match = std::exchange(visitor.checking, nullptr);
    if (fresh && match) Admit(visitor, *match);
  }
  std::erase_if(visitors_, [](const Visitor& visitor) { return visitor.stream == nullptr; });
  Recheck();
}

void Lobby::Admit(Visitor& visitor, LiveMatch& match) {
  std::shared_ptr<Stream> stream = std::move(visitor.stream);
  // A caller who has given up must not take the seat from their own later stream.
  if (!stream->open()) return;
  if (match.phase() == LiveMatch::Phase::kEnded) return stream->Finish(MatchMoved());
  visitor.join ? match.Join(*visitor.join, std::move(stream)) : match.Watch(std::move(stream));
}

}  // namespace darkforest::host
