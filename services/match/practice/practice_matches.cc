#include "services/match/practice/practice_matches.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/core/hash.h"
#include "common/core/status.h"
#include "services/match/engine/messages.h"

namespace darkforest {

PracticeMatches::PracticeMatches(PracticePlan plan) : plan_(std::move(plan)) {
  *response_.mutable_settings() = plan_.setup.settings();
  tables_.reserve(plan_.matches);
  for (uint32_t place = 0; place < plan_.matches; ++place) {
    AddViews(tables_.emplace_back(Deal(place, 0)));
  }
}

absl::Status PracticeMatches::Step(absl::string_view chains) {
  DF_RETURN_IF_ERROR(SplitLines(chains));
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

absl::Status PracticeMatches::SplitLines(absl::string_view chains) {
  const size_t seats = size_t{plan_.matches} * plan_.own_seats;
  lines_.clear();
  size_t count = 0;
  for (const absl::string_view line : absl::StrSplit(chains, '\n')) {
    if (count++ < seats) lines_.push_back(absl::StripAsciiWhitespace(line));
  }
  const bool ends_last_line = count == seats + 1 && chains.back() == '\n';
  if (count == seats || ends_last_line) return absl::OkStatus();
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_step",
                 "send a line for each of your seats, which is ", seats, ", not ", count);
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
    if (lines_[line].empty() || !match.alive(seat)) continue;
    if (const auto chain = Chain::Parse(lines_[line], match.rules().max_steps); chain.ok()) {
      moves_.push_back({seat, *chain});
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
  response_.add_ticks(table.match.tick());
  std::string& lanes = *response_.mutable_lanes();
  for (uint32_t seat = 0; seat < plan_.own_seats; ++seat) {
    const bool sees = table.running && table.match.alive(seat);
    const View view = sees ? table.match.ViewOf(seat) : View();
    response_.add_hp(view.hp);
    response_.add_armor(view.armor);
    response_.add_facing(sees ? ToProto(view.facing) : v1::DIRECTION_UNSPECIFIED);
    for (const absl::string_view line : {view.left, view.center, view.right, view.bag}) {
      lanes.append(line.data(), line.size()).push_back('\n');
    }
  }
}

}  // namespace darkforest
