#include "services/match/practice/practice_matches.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "services/match/engine/messages.h"

namespace darkforest {
namespace {

// Three lanes and the bag.
constexpr int kLinesPerSeat = 4;

}  // namespace

PracticeMatches::PracticeMatches(PracticePlan plan)
    : plan_(std::move(plan)),
      chains_(size_t{plan_.matches} * plan_.own_seats, plan_.setup.rules().max_steps) {
  *response_.mutable_settings() = plan_.setup.settings();
  games_.reserve(plan_.matches);
  for (uint32_t index = 0; index < plan_.matches; ++index) {
    AddViews(games_.emplace_back(plan_, plan_.SeedOf(index, 0)));
  }
}

absl::Status PracticeMatches::Step(absl::string_view chains) {
  DF_RETURN_IF_ERROR(chains_.Take(chains));
  response_.Clear();
  for (uint32_t index = 0; index < plan_.matches; ++index) {
    Game& game = games_[index];
    if (game.running) Play(index);
    if (!game.running && plan_.auto_reset) {
      game.Restart(plan_, plan_.SeedOf(index, ++game.resets));
      game.running = true;
    }
    AddViews(game);
  }
  return absl::OkStatus();
}

void PracticeMatches::Play(uint32_t index) {
  Game& game = games_[index];
  GatherMoves(index);
  game.Step(moves_);
  for (const Death& death : game.match().events().deaths) {
    if (death.seat.value() < plan_.own_seats) AddEnding(index, death.seat);
  }
  game.running = false;
  for (const SeatNumber seat : FirstSeats(plan_.own_seats)) {
    if (!game.match().alive(seat)) continue;
    if (!game.match().over()) {
      game.running = true;
      break;
    }
    AddEnding(index, seat);
  }
}

void PracticeMatches::GatherMoves(uint32_t index) {
  const Match& match = games_[index].match();
  moves_.clear();
  for (const SeatNumber seat : FirstSeats(plan_.own_seats)) {
    const uint32_t line = index * plan_.own_seats + seat.value();
    if (!match.alive(seat)) continue;
    if (const absl::StatusOr<Chain> chain = chains_.ChainOf(line); chain.ok()) {
      if (!chain->empty()) moves_.emplace_back() = {seat, *chain};
    } else {
      v1::PracticeRefusal& refusal = *response_.add_refusals();
      refusal.set_seat(line);
      refusal.set_reason(std::string(SentenceOf(chain.status())));
    }
  }
}

void PracticeMatches::AddEnding(uint32_t index, SeatNumber seat) {
  const Match& match = games_[index].match();
  const Fighter& fighter = match.fighter(seat);
  v1::PracticeEnding& ending = *response_.add_endings();
  ending.set_seat(index * plan_.own_seats + seat.value());
  ending.set_score(match.score(seat));
  ending.set_kills(fighter.kills);
  if (!fighter.death) return;
  ending.set_cause(fighter.death->cause);
  if (fighter.death->killer) {
    const uint32_t killer = fighter.death->killer->value();
    ending.set_killer(killer < plan_.own_seats
                          ? absl::StrCat("seat ", index * plan_.own_seats + killer)
                          : plan_.house_bots[killer - plan_.own_seats]);
  }
}

void PracticeMatches::AddViews(const Game& game) {
  const Match& match = game.match();
  const int seats = static_cast<int>(plan_.own_seats);
  const auto extend = [seats](google::protobuf::RepeatedField<int32_t>& column) {
    column.Reserve(column.size() + seats);
    return column.AddNAlreadyReserved(seats);
  };
  response_.add_ticks(match.tick().value());
  int32_t* const hp = extend(*response_.mutable_hp());
  int32_t* const armor = extend(*response_.mutable_armor());
  int32_t* const facing = extend(*response_.mutable_facing());

  size_t room = 0;
  for (const SeatNumber seat : FirstSeats(seats)) {
    room += match.lane_bytes() + match.fighter(seat).bag.size() + 1;
  }
  lines_.resize(std::max(lines_.size(), room));
  char* out = lines_.data();
  for (int i = 0; i < seats; ++i) {
    const SeatNumber seat(i);
    if (!game.running || !match.alive(seat)) {
      hp[i] = armor[i] = facing[i] = 0;
      out = std::fill_n(out, kLinesPerSeat, '\n');
      continue;
    }
    const View view = match.ViewOf(seat, out);
    hp[i] = view.hp;
    armor[i] = view.armor;
    facing[i] = ToProto(view.facing);
    out = std::copy(view.bag.begin(), view.bag.end(), out + (view.right.end() + 1 - out));
    *out++ = '\n';
  }
  response_.mutable_lanes()->append(lines_.data(), out);
}

}  // namespace darkforest
