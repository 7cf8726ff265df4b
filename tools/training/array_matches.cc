#include "tools/training/array_matches.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "common/base/check.h"
#include "common/base/status.h"
#include "services/match/engine/messages.h"
#include "services/match/engine/prefetch.h"
#include "tools/training/near_lanes.h"

namespace darkforest::training {

ArrayMatches::ArrayMatches(PracticePlan plan, EncodingTables tables, const Options& options)
    : plan_(std::move(plan)),
      encoding_(std::move(tables), plan_.setup.rules().max_steps),
      options_(options),
      is_shaped_(options.rewards != Rewards{.score = options.rewards.score}) {
  DF_CHECK(options_.learners >= 1 && options_.learners <= plan_.own_seats);
  places_.reserve(plan_.matches);
  for (uint32_t index = 0; index < plan_.matches; ++index) {
    places_.push_back({.logged = LoggedMatch(plan_, encoding_, {.seed = plan_.SeedOf(index, 0)})});
  }
}

void ArrayMatches::Reset(uint64_t seed) {
  plan_.seed = seed;
  for (uint32_t index = 0; index < plan_.matches; ++index) {
    places_[index].resets = 0;
    Begin(index);
  }
}

void ArrayMatches::Restart(uint32_t index, const ObservationArrays& out) {
  ++places_[index].resets;
  Begin(index);
  WriteRows(index, true, out);
}

void ArrayMatches::Begin(uint32_t index) {
  Place& place = places_[index];
  place.logged.Restart(plan_.SeedOf(index, place.resets),
                       place.running ? abandoned_ : place.last_ended);
  place.running = true;
}

void ArrayMatches::Observe(const ObservationArrays& out) {
  for (uint32_t index = 0; index < plan_.matches; ++index) {
    WriteRows(index, places_[index].running, out);
  }
}

absl::Status ArrayMatches::Step(absl::Span<const int64_t> actions,
                                absl::Span<const std::string> texts, const ObservationArrays& out,
                                const OutcomeArrays& outcome) {
  const auto is_unknown = [&](uint64_t action) { return action >= encoding_.actions(); };
  if (std::ranges::any_of(actions, is_unknown)) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_step",
                   "an action is a whole number from 0 to ", encoding_.actions() - 1,
                   ", or a chain");
  }
  just_ended_.clear();
  learners_ended_ = 0;
  refusals_.clear();
  for (uint32_t index = 0; index < plan_.matches; ++index) {
    Place& place = places_[index];
    PrefetchAfter(index);
    if (place.running) {
      LogChoices(index, actions, texts);
      place.logged.PlayTick(moves_);
      WriteOutcome(index, outcome);
      // Without `auto_reset`, a survivor has no last view, as over Practice.
      WriteRows(index, place.running || plan_.auto_reset, out);
    } else if (plan_.auto_reset) {
      Restart(index, out);
    } else {
      WriteRows(index, false, out);
    }
  }
  return absl::OkStatus();
}

// A thousand matches do not fit the cache. Each stage reads only what the one before it fetched.
[[gnu::always_inline]] inline void ArrayMatches::PrefetchAfter(uint32_t index) const {
  // Every tick needs about this much of a place, from its start.
  constexpr size_t kBusyBytes = 576;
  constexpr size_t kLineBytes = 64;
  if (index + 3 >= plan_.matches) return;
  const auto* const place = reinterpret_cast<const char*>(&places_[index + 3]);
#pragma GCC unroll 9
  for (size_t byte = 0; byte < kBusyBytes; byte += kLineBytes) Prefetch(place + byte);
  at(index + 2).PrefetchPlayers();
  at(index + 1).match().PrefetchBoard();
}

[[gnu::always_inline]] inline void ArrayMatches::LogChoices(uint32_t index,
                                                            absl::Span<const int64_t> actions,
                                                            absl::Span<const std::string> texts) {
  LoggedMatch& logged = places_[index].logged;
  if (texts.empty() && !encoding_.refuses_any() && options_.learners == plan_.own_seats) {
    for (const int64_t action : actions.subspan(RowOf(index, 0), plan_.own_seats))
      logged.Add(action);
    return;
  }
  for (uint32_t seat = 0; seat < plan_.own_seats; ++seat) {
    const size_t row = RowOf(index, seat);
    const auto refuse = [&](absl::string_view why) {
      if (why.empty() || seat >= options_.learners) return;
      if (logged.match().alive(SeatNumber(seat))) refusals_[row] = std::string(why);
    };
    if (row < texts.size()) {
      const absl::StatusOr<Chain> chain =
          Chain::ParseOrNothing(texts[row], plan_.setup.rules().max_steps);
      logged.Add(chain.value_or(Chain()));
      refuse(SentenceOf(chain.status()));
    } else {
      logged.Add(actions[row]);
      refuse(encoding_.RefusalOf(actions[row]));
    }
  }
}

bool ArrayMatches::IsRunning(const Match& match) const {
  const auto alive = [&](SeatNumber seat) { return match.alive(seat); };
  return !match.over() && std::ranges::any_of(FirstSeats(options_.learners), alive);
}

[[gnu::always_inline]] inline void ArrayMatches::WriteOutcome(uint32_t index,
                                                              const OutcomeArrays& outcome) {
  const Match& match = at(index).match();
  const Rewards& rewards = options_.rewards;
  const size_t first_row = RowOf(index, 0);
  if (is_shaped_) {
    AddEventRewards(rewards, match.events(), {outcome.rewards + first_row, options_.learners});
    for (const SeatNumber seat : FirstSeats(options_.learners)) {
      if (match.alive(seat)) outcome.rewards[first_row + seat.value()] += rewards.tick;
    }
  }
  if (match.events().deaths.empty() && !match.over()) return;

  for (const SeatNumber seat : FirstSeats(options_.learners)) {
    const Fighter& fighter = match.fighter(seat);
    if (!(fighter.alive() ? match.over() : fighter.death->tick + 1 == match.tick())) continue;
    const size_t row = first_row + seat.value();
    outcome.rewards[row] += rewards.score * match.score(seat);
    outcome.ended[row] = true;
    outcome.scores[row] = match.score(seat);
    outcome.kills[row] = fighter.kills;
    outcome.causes[row] = fighter.alive() ? v1::DEATH_CAUSE_UNSPECIFIED : fighter.death->cause;
    outcome.ticks[row] = match.tick().value();
    ++learners_ended_;
  }
  places_[index].running = IsRunning(match);
  if (!places_[index].running) just_ended_.push_back(index);
}

void ArrayMatches::WriteRows(uint32_t index, bool has_views, ObservationArrays out) {
  const LoggedMatch& logged = at(index);
  const Match& match = logged.match();
  const size_t depth = options_.depth;
  const int32_t tick = match.tick().value();
  const Fighter* fighter = &match.fighter(SeatNumber(0));
  const Inventory* inventory = &logged.inventory(SeatNumber(0));
  for (uint32_t seat = 0, seats = plan_.own_seats; seat < seats; ++seat, ++fighter, ++inventory) {
    const size_t row = RowOf(index, seat);
    uint8_t* const lanes = out.lanes + row * 3 * depth;
    int32_t* const bag = out.bags + row * Inventory::kKinds;
    out.tick[row] = tick;
    if (!has_views || !fighter->alive()) {
      std::fill_n(lanes, 3 * depth, 0);
      std::fill_n(bag, Inventory::kKinds, 0);
      out.hp[row] = out.armor[row] = out.facing[row] = 0;
      continue;
    }
    if (IsNearDepth(depth)) {
      WriteNearLanes(sight::NearCellsOf(match, *fighter), encoding_.codes(), depth, lanes);
    } else {
      encoding_.WriteLanes(match.ViewOf(SeatNumber(seat)), depth, lanes);
    }
    out.hp[row] = fighter->hp;
    out.armor[row] = fighter->armor;
    out.facing[row] = ToProto(fighter->facing);
    std::memcpy(bag, inventory->counts.data(), sizeof inventory->counts);
  }
}

std::vector<ArrayMatches::Saved> ArrayMatches::Save() const {
  std::vector<Saved> saved;
  saved.reserve(places_.size());
  for (const Place& place : places_) {
    saved.push_back({place.resets, place.logged.episode(), place.last_ended});
  }
  return saved;
}

void ArrayMatches::Restore(uint64_t seed, std::vector<Saved> saved) {
  DF_CHECK(saved.size() == places_.size());
  plan_.seed = seed;
  for (size_t index = 0; index < saved.size(); ++index) {
    Place& place = places_[index];
    place.resets = saved[index].resets;
    place.last_ended = std::move(saved[index].last_ended);
    place.logged = LoggedMatch(plan_, encoding_, std::move(saved[index].current));
    while (place.logged.HasUnplayedTick()) place.logged.PlayTick(moves_);
    place.running = IsRunning(place.logged.match());
  }
}

const Episode& ArrayMatches::LastEnded(uint32_t index) const {
  const Place& place = places_[index];
  return place.running ? place.last_ended : place.logged.episode();
}

}  // namespace darkforest::training
