#include "services/match/host/host.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"

namespace darkforest::host {
namespace {

using Phase = LiveMatch::Phase;

// Any registry lets a claim wait this long, and one may say that it allows more.
constexpr uint32_t kClaimWaitMs = 1000;
// Taking over hundreds of long matches all at once would only make every call time out.
constexpr int kLoadsAtOnce = 8;
constexpr absl::Duration kSweepEvery = absl::Seconds(1);
// A lease lasts 5 s. Storing a tick renews it, so at the usual pace nothing else has to.
constexpr absl::Duration kRenewAfter = absl::Milliseconds(1500);
// A match that cannot be run is held until its lease lapses, since the registry voids one whose
// lease keeps lapsing. Loading renews the lease, so this is counted from the failure.
constexpr absl::Duration kHoldGivenUpFor = absl::Seconds(6);
constexpr absl::Duration kHandBackEvery = absl::Milliseconds(20);

}  // namespace

Host::Host(const Environment& environment, std::string address, const Bytes32& seed)
    : environment_(environment),
      entropy_(seed),
      id_(ToHex(AsView(entropy_.NextBytes32()).substr(0, 16))),
      address_(std::move(address)),
      runners_(environment),
      writer_(environment),
      pacer_(environment, writer_, entropy_),
      lobby_(environment.scheduler, writer_, std::bind_front(&Host::Find, this),
             std::bind_front(&Host::IsLoading, this)),
      claim_again_(environment.scheduler.NewAlarm([this] { Claim(kClaimWaitMs); })),
      next_sweep_(environment.scheduler.NewAlarm([this] { SweepAndRenew(); })),
      hand_back_(environment.scheduler.NewAlarm([this] { HandBack(); })) {
  Claim(kClaimWaitMs);
  SweepAndRenew();
}

void Host::Play(const v1::PlayRequest& first, std::shared_ptr<Stream> stream) {
  if (!first.has_join()) {
    return stream->Finish(Refusal(absl::StatusCode::kInvalidArgument, "join_first",
                                  "the first message of Play must be a join"));
  }
  const MatchKey key = {first.join().season(), first.join().match()};
  if (leave_by_ && !Find(key)) return stream->Finish(MatchMoved());
  lobby_.Enter(key, first.join(), std::move(stream));
}

void Host::Watch(const v1::WatchRequest& request, std::shared_ptr<Stream> stream) {
  lobby_.Enter({request.season(), request.match()}, std::nullopt, std::move(stream));
}

void Host::Leave(std::function<void()> done) {
  leave_by_ = environment_.scheduler.Now() + kLeaveWithin;
  on_left_ = std::move(done);
  claim_again_->Cancel();
  pacer_.Halt();
  Release({});
  HandBack();
}

void Host::Claim(uint32_t wait_ms) {
  v1::ClaimMatchesRequest request;
  request.set_host_id(id_);
  request.set_address(address_);
  request.set_wait_ms(wait_ms);
  for (const auto& [key, held] : held_) {
    if (!held.match || Find(key)) *request.add_held() = held.lease;
  }
  environment_.registry.Call(request,
                             guard_.Wrap([this](absl::StatusOr<v1::ClaimMatchesResponse> response) {
                               OnClaimed(std::move(response));
                             }));
}

void Host::OnClaimed(absl::StatusOr<v1::ClaimMatchesResponse> response) {
  if (response.ok()) {
    if (std::exchange(claims_failing_, false)) environment_.monitor.Note("reached the registry");
    for (v1::ClaimedMatch& claim : *response->mutable_matches()) Take(std::move(claim));
    StartLoading();
    if (!leave_by_) Claim(std::max(response->longest_wait_ms(), kClaimWaitMs));
  } else if (!leave_by_) {
    if (!std::exchange(claims_failing_, true)) {
      environment_.monitor.Warn(
          absl::StrCat("cannot claim matches from the registry, and will "
                       "keep trying: ",
                       response.status().message()));
    }
    claim_again_->SetAt(environment_.scheduler.Now() + kRetryAfter);
  }
}

void Host::Take(v1::ClaimedMatch claim) {
  const MatchKey key = {claim.lease().season(), claim.lease().match()};
  HeldMatch& held = held_[key];
  if (held.lease.fence() == claim.lease().fence()) return;
  if (held.match) held.match->End(MatchMoved());
  if (claim.stored_ticks() > 0) {
    environment_.monitor.TookOver();
    environment_.monitor.Note(
        absl::StrCat("taking over ", NameOf(claim.lease()), " at tick ", claim.stored_ticks()));
  }
  held = {.lease = claim.lease()};
  held.loader = std::make_unique<MatchLoader>(environment_, std::move(claim));
}

void Host::StartLoading() {
  int loading = 0;
  for (const auto& [key, held] : held_) {
    if (held.loader && held.loader->started()) ++loading;
  }
  for (const auto& [key, held] : held_) {
    if (!held.loader || held.loader->started() || ++loading > kLoadsAtOnce) continue;
    held.loader->Start(std::bind_front(&Host::OnLoaded, this, key));
  }
}

void Host::OnLoaded(const MatchKey& key, absl::StatusOr<LoadedMatch> loaded) {
  HeldMatch& held = held_.at(key);
  held.loader.reset();
  StartLoading();
  if (!loaded.ok()) return GiveUp(held, loaded.status().message());
  held.match = std::make_shared<LiveMatch>(environment_, runners_, *std::move(loaded), [this, key] {
    if (std::shared_ptr<LiveMatch> match = Find(key)) pacer_.Add(std::move(match));
  });
  lobby_.Recheck();
}

std::shared_ptr<LiveMatch> Host::Find(const MatchKey& key) const {
  const auto found = held_.find(key);
  if (found == held_.end()) return nullptr;
  const std::shared_ptr<LiveMatch>& match = found->second.match;
  return match && match->phase() != Phase::kEnded ? match : nullptr;
}

bool Host::IsLoading(const MatchKey& key) const {
  const auto found = held_.find(key);
  return found != held_.end() && found->second.loader != nullptr;
}

void Host::GiveUp(HeldMatch& held, absl::string_view why) {
  environment_.monitor.Warn(absl::StrCat("cannot run ", NameOf(held.lease), ": ", why));
  if (held.match) held.match->End(MatchMoved());
  held.match.reset();
  held.given_up_at = environment_.scheduler.Now();
}

void Host::SweepAndRenew() {
  const absl::Time now = environment_.scheduler.Now();
  next_sweep_->SetAt(now + kSweepEvery);
  for (auto& [key, held] : held_) {
    if (held.match && held.match->RunnersRefuseIt()) {
      GiveUp(held, "runners keep handing it back, and their logs say why");
    }
  }
  absl::erase_if(held_, [now](const auto& entry) {
    const HeldMatch& held = entry.second;
    return held.match ? held.match->phase() == Phase::kEnded
                      : !held.loader && now - held.given_up_at > kHoldGivenUpFor;
  });
  lobby_.Sweep();
  RenewLeases();
  ReportHoldings();
}

void Host::ReportHoldings() {
  Holdings holdings = {.matches = static_cast<int>(held_.size()), .runners = runners_.Sweep()};
  for (const auto& [key, held] : held_) {
    if (!held.match) continue;
    const Players::Count count = held.match->players().count();
    holdings.connected_seats += count.connected;
    holdings.absent_seats += count.seats - count.connected;
    const SubmittedSeats& submitted = held.match->submitted();
    holdings.submitted_seats += submitted.count();
    if (submitted.runner() == nullptr) {
      if (submitted.count() > 0) ++holdings.matches_without_runner;
    } else if (held.match->phase() == Phase::kAwaitingRunner) {
      ++holdings.matches_with_late_runner;
    }
  }
  environment_.monitor.Holding(holdings);
}

// The lease of a stuck match is not renewed, so that the registry moves the match or voids it.
void Host::RenewLeases() {
  const absl::Time now = environment_.scheduler.Now();
  LiveMatches live;
  v1::StoreTicksRequest loading;
  for (const auto& [key, held] : held_) {
    const std::shared_ptr<LiveMatch>& match = held.match;
    if (match && !match->stuck() && now - match->renewed_at() >= kRenewAfter) live.push_back(match);
    if (match) match->SendPlayersAwayIfUnrenewedSince(now - kSendAwayAfter);
    if (held.loader) *loading.add_writes()->mutable_lease() = held.lease;
  }
  if (!live.empty()) writer_.Renew(live, [](bool /*renewed*/) {});
  if (!loading.writes().empty()) environment_.registry.Call(loading, [](const auto& /*acks*/) {});
}

void Host::HandBack() {
  const absl::Time now = environment_.scheduler.Now();
  std::vector<MatchKey> due;
  for (const auto& [key, held] : held_) {
    const bool worth_waiting =
        now < *leave_by_ && held.match && held.match->ClosesTickBy(*leave_by_);
    if (!held.released && !worth_waiting) due.push_back(key);
  }
  if (!due.empty()) Release(due);
  if (held_.empty() && releases_in_flight_ == 0) return on_left_();
  hand_back_->SetAt(now + kHandBackEvery);
}

void Host::Release(const std::vector<MatchKey>& keys) {
  v1::ReleaseMatchesRequest request;
  request.set_host_id(id_);
  request.set_leaving(true);
  for (const MatchKey& key : keys) {
    HeldMatch& held = held_.at(key);
    held.released = true;
    *request.add_leases() = held.lease;
  }
  ++releases_in_flight_;
  // The bots are told only afterwards, or AwaitSeat would send them straight back here. If the call
  // fails, the leases lapse.
  environment_.registry.Call(request, guard_.Wrap([this, keys](const auto& /*response*/) {
    --releases_in_flight_;
    for (const MatchKey& key : keys) {
      if (const std::shared_ptr<LiveMatch> match = Find(key)) match->End(MatchMoved());
      held_.erase(key);
    }
  }));
}

}  // namespace darkforest::host
