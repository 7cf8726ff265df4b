#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "common/base/hash.h"
#include "services/match/bots/house_bot.h"
#include "services/match/replay/missed_ticks.h"
#include "services/match/replay/recording.h"
#include "tests/support/replay_file.h"
#include "tests/support/test_season.h"
#include "tools/audit/export_file.h"

namespace darkforest::audit {

// A season's public history, open to a forger, who always recomputes the chain.
struct History {
  History() = default;
  History(const registry::TestSeason& game, std::map<uint32_t, std::string> replays)
      : replays(std::move(replays)) {
    for (const auto& entry : game.log()) events.push_back(entry.event);
  }

  v1::Event& First(v1::Event::KindCase kind) {
    const auto found = std::ranges::find(events, kind, &v1::Event::kind_case);
    DF_CHECK(found != events.end());
    return *found;
  }

  void Remove(uint64_t number) {
    events.erase(events.begin() + number - 1);
    for (size_t i = 0; i < events.size(); ++i) events[i].set_number(i + 1);
  }

  std::string Export() const {
    std::ostringstream out;
    ExportWriter writer(out);
    for (const v1::Event& event : events) {
      const auto replay = replays.find(event.match_scored().match());
      writer.AddEvent(event.SerializeAsString(),
                      replay == replays.end() ? std::nullopt : std::optional(replay->second));
    }
    for (const v1::ListStandingsResponse& page : standings) writer.AddStandings(page);
    writer.Finish();
    return out.str();
  }

  // What a client would hold after a write at each event.
  KeptReceipts Receipts() const {
    KeptReceipts kept{"alice's file"};
    Bytes32 head{};
    for (const v1::Event& event : events) {
      head = NextHead(head, event.SerializeAsString());
      v1::Receipt& receipt = kept.receipts.emplace_back();
      receipt.set_season(1);
      receipt.set_season_created_at(events[0].time());
      receipt.set_event(event.number());
      receipt.set_head(AsString(head));
    }
    return kept;
  }

  std::vector<v1::Event> events;
  std::map<uint32_t, std::string> replays;
  std::vector<v1::ListStandingsResponse> standings;
};

inline absl::StatusOr<v1::AuditReport> Audit(const std::string& file,
                                             std::vector<KeptReceipts> receipts = {}) {
  std::istringstream in(file);
  return AuditExport(in, std::move(receipts));
}

// Opens a round of one match, plays it with gatherers, scores it and returns its replay. The seats
// in `removed` leave in its first tick.
inline std::string PlayRealMatch(registry::TestSeason& game, int64_t now,
                                 const std::vector<registry::PlayerNumber>& players,
                                 const std::vector<SeatNumber>& removed = {}) {
  DF_CHECK(OpenRound(game.At(now), {players}).ok());
  const v1::MatchOpened opened = game.last().match_opened();
  const Bytes32 seed = game.season().SeedOf(opened.match()).value();
  v1::ReplayHeader header;
  header.set_season(1);
  header.set_match(opened.match());
  header.set_round(opened.round());
  *header.mutable_settings() = game.season().facts().round_settings();
  header.set_seed(AsString(seed));
  *header.mutable_seats() = opened.seats();
  Recording recording = Recording::Start(header).value();
  BySeat<std::unique_ptr<HouseBot>> bots;
  bots.reserve(players.size());
  for (const SeatNumber seat : FirstSeats(players.size())) {
    bots.push_back(MakeHouseBot("gatherer", MatchRules(header.settings()), seed, seat).value());
  }
  while (!recording.match().over()) {
    TickInput tick{.removed = removed};
    for (const SeatNumber seat : FirstSeats(players.size())) {
      if (!recording.match().fighter(seat).alive()) continue;
      tick.moves.push_back({seat, bots[seat]->Act(recording.match().ViewOf(seat))});
    }
    recording.Play(tick);
  }
  std::string file = ReplayFileOf(recording);
  DF_CHECK(ScoreMatch(game.At(now), opened.match(), ResultOf(recording.match()), Sha256({file}),
                      MissedTicks(DecodeReplay(file).value()))
               .ok());
  return file;
}

inline constexpr char kShortMatches[] = "matches { ticks: 40 items { flag { count: 100 } } }";

// Three players check in and play a match. Then carol lapses, bob rolls 0, and alice wins. With
// another `alices_luck`, it is another history that keeps every rule.
inline History HonestHistory(int32_t alices_luck = 4) {
  registry::TestSeason game(absl::StrCat("mode: MODE_LAST_STANDING ", kShortMatches));
  game.Enter({"alice", "bob", "carol"});
  game.Rolls(1090, "alice", alices_luck);
  game.Rolls(1091, "bob", 2);
  const std::string replay = PlayRealMatch(game, 1095, {1_p, 2_p, 3_p});
  game.Rolls(1200, "bob", 0);
  History history(game, {{1, replay}});
  history.standings.push_back(ListStandings(game.season(), {}, {}).value());
  return history;
}

}  // namespace darkforest::audit
