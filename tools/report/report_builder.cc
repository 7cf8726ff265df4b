#include "tools/report/report_builder.h"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "common/base/status.h"
#include "services/match/replay/playback.h"

namespace darkforest {
namespace {

// What one replay shows.
struct MatchCounts {
  BySeat<v1::ChainCounts> chains;
  std::vector<PickUp> packs;
};

absl::StatusOr<MatchCounts> CountMatch(const Replay& replay) {
  DF_ASSIGN_OR_RETURN(Playback playback, Playback::Start(replay));
  MatchCounts counted = {.chains = BySeat<v1::ChainCounts>(playback.match().seats())};
  while (!playback.AtEnd()) {
    DF_RETURN_IF_ERROR(playback.Advance());
    for (const Move& move : playback.last_tick().moves) {
      v1::ChainCounts& counts = counted.chains[move.seat];
      counts.set_accepted(counts.accepted() + 1);
    }
    for (const RefusalCounts& refusals : playback.last_tick().refusals) {
      v1::ChainCounts& counts = counted.chains[refusals.seat];
      counts.set_late(counts.late() + refusals.late);
      counts.set_invalid(counts.invalid() + refusals.invalid);
      counts.set_not_first(counts.not_first() + refusals.not_first);
    }
    std::ranges::copy_if(playback.match().events().pick_ups, std::back_inserter(counted.packs),
                         [](const PickUp& pick_up) { return pick_up.letter == kPack; });
  }
  DF_RETURN_IF_ERROR(playback.Finish());
  return counted;
}

void AddMatch(const v1::ChainCounts& match, uint32_t ticks_alive, v1::ChainCounts& total) {
  total.set_matches(total.matches() + 1);
  total.set_ticks(total.ticks() + ticks_alive);
  total.set_accepted(total.accepted() + match.accepted());
  total.set_late(total.late() + match.late());
  total.set_invalid(total.invalid() + match.invalid());
  total.set_not_first(total.not_first() + match.not_first());
}

// The players in all the other seats.
std::vector<uint32_t> RivalsOf(const v1::ReplayHeader& header, uint32_t seat) {
  std::vector<uint32_t> rivals;
  for (const v1::Seat& occupant : header.seats()) rivals.push_back(occupant.player());
  rivals.erase(rivals.begin() + seat);
  return rivals;
}

}  // namespace

absl::Status ReportBuilder::Add(const Replay& replay) {
  const uint32_t match = replay.header.match();
  if (!matches_.empty() && replay.header.season() != season_) {
    return Refusal(absl::StatusCode::kInvalidArgument, "mixed_seasons", "this is of season ",
                   replay.header.season(), " and the others of season ", season_,
                   "; report on one at a time");
  }
  if (matches_.contains(match)) return absl::OkStatus();
  DF_ASSIGN_OR_RETURN(const MatchCounts counted, CountMatch(replay));
  season_ = replay.header.season();
  matches_.insert(match);
  const auto& seats = replay.header.seats();
  const v1::MatchResult& result = replay.header.result();
  for (int seat = 0; seat < seats.size(); ++seat) {
    if (seats[seat].player() == 0) continue;
    Player& player = players_[seats[seat].player()];
    player.replays.push_back(matches_.size());
    for (const uint32_t rival : RivalsOf(replay.header, seat)) {
      if (rival != 0) pairs_.emplace(seats[seat].player(), rival);
    }
    *player.chains.mutable_player() = seats[seat];
    const v1::SeatResult& ending = result.seats(seat);
    AddMatch(counted.chains[SeatNumber(seat)],
             ending.has_death() ? ending.death().tick() + 1 : result.ticks(), player.chains);
  }
  // A player drops at most one pack in a match, so counting packs counts matches.
  for (const PickUp& pack : counted.packs) {
    const v1::Seat& taker = seats[pack.seat.value()];
    const v1::Seat& giver = seats[pack.dropped_by.value()];
    odds_.Add(giver.player(), taker.player(), RivalsOf(replay.header, pack.dropped_by.value()));
    if (taker.player() == 0 || giver.player() == 0) continue;
    v1::PackFlow& flow = flows_[{taker.player(), giver.player()}];
    *flow.mutable_taker() = taker;
    *flow.mutable_giver() = giver;
    flow.set_matches(flow.matches() + 1);
    flow.set_flags(flow.flags() + pack.flags);
    const v1::Death& death = result.seats(pack.dropped_by.value()).death();
    if (death.has_killer_seat() && death.killer_seat() == pack.seat.value()) {
      flow.set_kills(flow.kills() + 1);
    }
  }
  return absl::OkStatus();
}

v1::ConductReport ReportBuilder::Report(uint32_t fewest_matches, Flows listed) const {
  v1::ConductReport report;
  report.set_matches(matches_.size());
  report.set_pairs(pairs_.size());
  for (const auto& [players, flow] : flows_) {
    if (flow.matches() < fewest_matches) continue;
    const auto [taker, giver] = players;
    const PackOdds::Odds odds = odds_.Of(giver, taker);
    if (listed == Flows::kUnlikely && odds.chance * pairs_.size() >= 1) continue;
    v1::PackFlow& line = *report.add_pack_flows() = flow;
    line.set_expected(odds.expected);
    line.set_chance(odds.chance);
    line.set_shared_matches(SharedMatches(taker, giver));
    const auto back = flows_.find({giver, taker});
    if (back != flows_.end()) line.set_returned(back->second.matches());
  }
  auto& flows = *report.mutable_pack_flows();
  std::sort(flows.pointer_begin(), flows.pointer_end(),
            [](const v1::PackFlow* a, const v1::PackFlow* b) {
              return std::tuple(a->chance(), b->flags(), a->taker().player(), a->giver().player()) <
                     std::tuple(b->chance(), a->flags(), b->taker().player(), b->giver().player());
            });
  for (const auto& [number, player] : players_) *report.add_chains() = player.chains;
  return report;
}

uint32_t ReportBuilder::SharedMatches(uint32_t one, uint32_t other) const {
  std::vector<uint32_t> shared;
  std::ranges::set_intersection(players_.at(one).replays, players_.at(other).replays,
                                std::back_inserter(shared));
  return shared.size();
}

}  // namespace darkforest
