#include "services/match/host/lobby.h"

#include <algorithm>

#include "absl/container/btree_set.h"
#include "common/core/status.h"

namespace darkforest::host {
namespace {

// However many come, they cost the registry one call in this time.
constexpr absl::Duration kBetweenChecks = absl::Milliseconds(10);

}  // namespace

Lobby::Lobby(Scheduler& scheduler, TickStore& store, Find find, IsLoading is_loading)
    : scheduler_(scheduler),
      store_(store),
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
    const absl::Duration patience = is_loading_(visitor.key) ? kSendAwayAfter : kLobbyPatience;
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
  const bool checks_strangers = now >= next_check_of_strangers_;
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
    visitor.stranger = visitor.stranger || !match->Knows(*token_hash);
    if (visitor.stranger && !checks_strangers) {
      check_->SetAt(next_check_of_strangers_);
      continue;
    }
    if (visitor.stranger) next_check_of_strangers_ = now + kBetweenChecksOfStrangers;
    visitor.checking = match;
    if (listed.insert(visitor.key).second) matches.push_back(match);
  }
  std::erase_if(visitors_, [](const Visitor& visitor) { return visitor.stream == nullptr; });
  if (matches.empty()) return;
  check_->Cancel();
  checking_ = true;
  store_.Renew(matches, [this](bool fresh) { OnChecked(fresh); });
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
