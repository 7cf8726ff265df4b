#include "services/match/practice/practice_matches.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/core/hash.h"
#include "common/core/status.h"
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
  tables_.reserve(plan_.matches);
  for (uint32_t place = 0; place < plan_.matches; ++place) {
    AddViews(tables_.emplace_back(Deal(place, 0)));
  }
}

absl::Status PracticeMatches::Step(absl::string_view chains) {
  DF_RETURN_IF_ERROR(chains_.Take(chains));
  response_.Clear();
  for (uint32_t place = 0; place < plan_.matches; ++place) {
    Table& table = tables_[place];
    if (table.running) Play(place);
    if (!table.running && plan_.auto_reset) table = Deal(place, table.resets + 1);
    AddViews(table);
  }
  return absl::OkStatus();
}

PracticeMatches::Table PracticeMatches::Deal(uint32_t place, uint64_t resets) const {
  const Bytes32 seed = Sha256({absl::StrCat("practice ", plan_.seed, " ", place, " ", resets)});
  Table table{.match = Match(plan_.setup, seed), .resets = resets};
  uint32_t seat = plan_.own_seats;
  for (const std::string& name : plan_.house_bots) {
    table.house_bots.push_back(*MakeHouseBot(name, plan_.setup.rules(), seed, seat++));
  }
  return table;
}

void PracticeMatches::Play(uint32_t place) {
  Table& table = tables_[place];
  GatherMoves(place);
  table.match.Step({}, moves_);
  for (const Death& death : table.match.events().deaths) {
    if (death.seat < plan_.own_seats) AddEnding(place, death.seat);
  }
  table.running = false;
  for (uint32_t seat = 0; seat < plan_.own_seats; ++seat) {
    if (!table.match.alive(seat)) continue;
    if (!table.match.over()) {
      table.running = true;
      break;
    }
    AddEnding(place, seat);
  }
}

void PracticeMatches::GatherMoves(uint32_t place) {
  const Table& table = tables_[place];
  const Match& match = table.match;
  moves_.clear();
  for (uint32_t seat = 0; seat < plan_.own_seats; ++seat) {
    const uint32_t line = place * plan_.own_seats + seat;
    if (!match.alive(seat)) continue;
    if (const absl::StatusOr<Chain> chain = chains_.ChainOf(line); chain.ok()) {
      if (!chain->empty()) moves_.emplace_back() = {seat, *chain};
    } else {
      v1::PracticeRefusal& refusal = *response_.add_refusals();
      refusal.set_seat(line);
      refusal.set_reason(std::string(SentenceOf(chain.status())));
    }
  }
  for (uint32_t seat = plan_.own_seats; seat < match.seats(); ++seat) {
    if (!match.alive(seat)) continue;
    moves_.push_back({seat, table.house_bots[seat - plan_.own_seats]->Act(match.ViewOf(seat))});
  }
}

void PracticeMatches::AddEnding(uint32_t place, uint32_t seat) {
  const Match& match = tables_[place].match;
  const Fighter& fighter = match.fighter(seat);
  v1::PracticeEnding& ending = *response_.add_endings();
  ending.set_seat(place * plan_.own_seats + seat);
  ending.set_score(match.score(seat));
  ending.set_kills(fighter.kills);
  if (!fighter.death) return;
  ending.set_cause(fighter.death->cause);
  if (const std::optional<uint32_t> killer = fighter.death->killer) {
    ending.set_killer(*killer < plan_.own_seats
                          ? absl::StrCat("seat ", place * plan_.own_seats + *killer)
                          : plan_.house_bots[*killer - plan_.own_seats]);
  }
}

void PracticeMatches::AddViews(const Table& table) {
  const Match& match = table.match;
  const int seats = static_cast<int>(plan_.own_seats);
  const auto extend = [seats](google::protobuf::RepeatedField<int32_t>& column) {
    column.Reserve(column.size() + seats);
    return column.AddNAlreadyReserved(seats);
  };
  response_.add_ticks(match.tick());
  int32_t* const hp = extend(*response_.mutable_hp());
  int32_t* const armor = extend(*response_.mutable_armor());
  int32_t* const facing = extend(*response_.mutable_facing());

  size_t room = 0;
  for (int seat = 0; seat < seats; ++seat) {
    room += match.lane_bytes() + match.fighter(seat).bag.size() + 1;
  }
  lines_.resize(std::max(lines_.size(), room));
  char* out = lines_.data();
  for (int seat = 0; seat < seats; ++seat) {
    if (!table.running || !match.alive(seat)) {
      hp[seat] = armor[seat] = facing[seat] = 0;
      out = std::fill_n(out, kLinesPerSeat, '\n');
      continue;
    }
    const View view = match.ViewOf(seat, out);
    hp[seat] = view.hp;
    armor[seat] = view.armor;
    facing[seat] = ToProto(view.facing);
    out = std::copy(view.bag.begin(), view.bag.end(), out + (view.right.end() + 1 - out));
    *out++ = '\n';
  }
  response_.mutable_lanes()->append(lines_.data(), out);
}

}  // namespace darkforest
