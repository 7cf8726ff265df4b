// Which matches the MatchLoop has room for.
#include <algorithm>

#include "common/base/size_text.h"
#include "common/rpc/log.h"
#include "tools/runner/match_loop.h"

namespace darkforest::runner {
namespace {

// Until then a bot may still be setting up, and what it holds says little.
constexpr absl::Duration kSettleFor = absl::Seconds(2);
// How long a match that is too large for this runner is left for a larger one to take.
constexpr absl::Duration kLeaveToOthers = absl::Milliseconds(500);

}  // namespace

MatchLoop::Load MatchLoop::Weigh() {
  Load load;
  for (const auto& [address, host] : hosts_) {
    for (const auto& [offer, match] : host.matches) {
      for (const HeldMatch::Seat& seat : match->seats()) {
        if (seat.over) continue;
        const int64_t held = seat.bot ? seat.bot->memory_bytes() : 0;
        if (now_ >= match->taken_at() + kSettleFor) shelf_.NoteMemory(seat.id, held);
        ++load.bots;
        if (match->lockstep()) ++load.lockstep_bots;
        load.allowed_bytes += std::max(held, shelf_.Allowance(seat.id, match->offer().limits()));
        load.held_bytes += held;
      }
    }
  }
  return load;
}

std::pair<MatchLoop::Host*, const MatchLoop::Offered*> MatchLoop::NextOffer() {
  std::erase_if(shunned_, [&](const auto& entry) { return entry.second <= now_; });
  std::pair<Host*, const Offered*> next;
  for (auto& [address, host] : hosts_) {
    // Asking for one at a time lets several runners share a round.
    const auto is_granted = [](const auto& entry) { return entry.second->granted(); };
    if (!std::ranges::all_of(host.matches, is_granted)) continue;
    for (const auto& [number, offered] : host.offers) {
      const v1::MatchOffer& offer = offered.offer;
      if (offer.seats().empty() ||
          shunned_.contains({offer.seats(0).id().season(), offer.match()})) {
        continue;
      }
      if (next.second == nullptr || offered.since < next.second->since) next = {&host, &offered};
    }
  }
  return next;
}

// Matches are taken in order, so that smaller ones cannot keep a large one waiting for ever.
void MatchLoop::Admit(Load load) {
  const int64_t room = memory_bytes_ - spare_bytes_();
  if (const auto [host, offered] = NextOffer(); offered != nullptr) {
    const v1::MatchOffer offer = offered->offer;
    int64_t needed = 0;
    for (const v1::OfferedSeat& seat : offer.seats()) {
      needed += shelf_.Allowance(seat.id(), offer.limits());
    }
    const bool fits = load.allowed_bytes + needed <= room &&
                      load.bots + offer.seats_size() <= most_bots_ &&
                      load.lockstep_bots < most_lockstep_bots_;
    if (fits || (load.bots == 0 && now_ >= offered->since + kLeaveToOthers)) {
      if (needed > room && !std::exchange(warned_of_size_, true)) {
        LogWarning("the bots of match ", offer.match(), " may take ", RoughSize(needed),
                   ", and this runner has ", RoughSize(room),
                   " for matches, so it plays such matches one at a time");
      }
      host->offers.erase(offer.offer());
      host->request.add_take(offer.offer());
      const int64_t idle_bytes = shelf_.bytes();
      host->matches[offer.offer()] = std::make_shared<HeldMatch>(around_, offer);
      load.held_bytes += idle_bytes - shelf_.bytes();
      load.bots += offer.seats_size();
      load.allowed_bytes += needed;
    }
  }
  // Idle processes can be ended at a moment's notice, so they may use what is only set aside.
  shelf_.Trim(room - std::min(load.allowed_bytes, 2 * load.held_bytes), most_bots_ - load.bots);

  size_t matches = 0;
  size_t offers = 0;
  for (const auto& [address, host] : hosts_) {
    matches += host.matches.size();
    offers += host.offers.size();
  }
  metrics_.matches.Set(static_cast<double>(matches));
  metrics_.waiting.Set(static_cast<double>(offers));
  metrics_.memory.Set(static_cast<double>(load.held_bytes + shelf_.bytes()));
}

// Bots can outgrow what was set aside for them. The newest match then waits its turn again, which
// costs nobody a tick, where running out of memory would.
bool MatchLoop::Shed(const Load& load) {
  if (load.held_bytes <= memory_bytes_) return false;
  std::vector<std::pair<Host*, const HeldMatch*>> held;
  for (auto& [address, host] : hosts_) {
    for (const auto& [offer, match] : host.matches) held.emplace_back(&host, match.get());
  }
  if (held.size() < 2) return false;
  const auto [host, newest] =
      std::ranges::max(held, {}, [](const auto& entry) { return entry.second->taken_at(); });
  Release(*host, newest->offer().offer(),
          absl::ResourceExhaustedError("the bots here hold more than " + RoughSize(memory_bytes_)));
  return true;
}

}  // namespace darkforest::runner
