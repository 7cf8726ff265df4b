#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/base/bytes.h"
#include "common/base/random.h"
#include "darkforest/v1/game.pb.h"
#include "services/match/engine/board.h"
#include "services/match/engine/chain.h"
#include "services/match/engine/geometry.h"
#include "services/match/engine/match_rules.h"
#include "services/match/engine/match_setup.h"
#include "services/match/engine/prefetch.h"
#include "services/match/engine/seat_and_tick.h"
#include "services/match/engine/view.h"

namespace darkforest {

// One seat's accepted chain.
struct Move {
  SeatNumber seat;
  Chain chain;
};

struct Death {
  SeatNumber seat;
  TickNumber tick;
  v1::DeathCause cause = v1::DEATH_CAUSE_UNSPECIFIED;
  std::optional<SeatNumber> killer;
};

struct Shot {
  SeatNumber seat;
  // The weapon's letter; none for a punch.
  std::optional<char> weapon;
  Position from;
  // The last cell that it reached.
  Position to;
  // Nearest first.
  absl::InlinedVector<SeatNumber, 2> hit_seats;
};

// An item taken off the board.
struct PickUp {
  SeatNumber seat;
  char letter = 0;
  // For a pack, whose bag it was.
  SeatNumber dropped_by;
  // How many flags it brought.
  uint32_t flags = 0;
};

// What happened in one tick, each kind in order.
struct TickEvents {
  // The seats that had a chain, in the order that the chains ran.
  std::vector<SeatNumber> order;
  std::vector<Shot> shots;
  std::vector<PickUp> pick_ups;
  std::vector<Death> deaths;
};

// The player in a seat. What every tick needs comes first, and fills one line of the cache.
struct alignas(64) Fighter {
  bool alive() const { return !death.has_value(); }

  // Where they stand, or died.
  Position position;
  Direction facing = Direction::kRight;
  bool has_sophon = false;
  int hp = 0;
  int armor = 0;
  uint32_t kills = 0;
  // Their chain in the last tick played; empty if they had none.
  Chain last_chain;
  std::optional<Death> death;
  // How many flags are in the bag. A dead player's bag is empty.
  uint32_t flags = 0;
  std::string bag;
};

struct Item {
  char letter = 0;
  // For a pack: whose bag it was, and what it holds.
  SeatNumber dropped_by;
  std::string contents;
};

// The square of void that grows from where the foil lay.
struct Collapse {
  Position center;
  int radius = 0;
  // The tick at whose end it next expands.
  TickNumber next_tick;
};

// A match of Dark Forest, between two ticks. It keeps no reference to its setup, and is for
// one thread at a time, even through its const members.
class Match {
 public:
  Match(const MatchSetup& setup, const Bytes32& seed) : Match(setup) { Restart(setup, seed); }
  // On a given board. `seed` then draws only the order of chains, if that is shuffled.
  Match(const MatchSetup& setup, const Placement& placement, const Bytes32& seed = {});

  // The match that FillFrame drew as `frame`, without its last tick's events. `seed` and
  // `order_draws` say how the order of chains goes on. Refuses a frame that no match on this map
  // could have with `invalid_position`.
  static absl::StatusOr<Match> Resume(const MatchSetup& setup, const v1::Frame& frame,
                                      const Bytes32& seed, uint64_t order_draws);

  // Becomes Match(setup, seed) without allocating. `setup` must be the one that it was made with.
  void Restart(const MatchSetup& setup, const Bytes32& seed);

  // Plays a tick: the `removed` seats die, the chains run, and the collapse advances. `removed` is
  // ascending. `moves` are in order of arrival, at most one a seat, and none empty. Under shuffled
  // rules the order depends only on the seed and on which seats have moved in each tick so far.
  // The dead are skipped in both. A match that is over can still be stepped.
  void Step(absl::Span<const SeatNumber> removed, absl::Span<const Move> moves);

  // What a living seat sees. It allocates nothing, and lasts until the next ViewOf or Step.
  View ViewOf(SeatNumber seat) const { return ViewOf(seat, lanes_.data()); }
  // The same, with the lanes written as three lines at `out`, which has room for lane_bytes().
  View ViewOf(SeatNumber seat, char* out) const;
  size_t lane_bytes() const { return lanes_.size(); }

  // Whoever steps more matches than the cache holds calls these some matches ahead, in this order.
  void PrefetchPlayers() const {
    for (const Fighter& fighter : fighters_) Prefetch(&fighter);
    Prefetch(events_.order.data());
    Prefetch(events_.shots.data());
  }
  void PrefetchBoard() const {
    for (const Fighter& fighter : fighters_) board_.PrefetchAround(fighter.position);
  }

  // The tick about to be played, and so the number played.
  TickNumber tick() const { return tick_; }
  bool over() const { return tick_.value() >= rules_.ticks || living_ == 0; }
  const MatchRules& rules() const { return rules_; }

  uint32_t seats() const { return fighters_.size(); }
  auto all_seats() const { return FirstSeats(seats()); }
  uint32_t living() const { return living_; }
  bool alive(SeatNumber seat) const { return fighters_[seat].alive(); }
  const Fighter& fighter(SeatNumber seat) const { return fighters_[seat]; }
  // What the seat would score if the match ended now.
  uint32_t score(SeatNumber seat) const { return fighters_[seat].flags * rules_.flag_points; }

  const Board& board() const { return board_; }
  // Every item on the board, packs included. It is put together on each call.
  absl::btree_map<Position, Item> items() const;
  const absl::btree_map<Position, Item>& packs() const { return packs_; }
  const std::optional<Collapse>& collapse() const { return collapse_; }
  // Of the last tick played.
  const TickEvents& events() const { return events_; }
  // How far the stream that shuffles the chains has been drawn.
  uint64_t order_draws() const { return order_random_.drawn(); }

 private:
  // With a bare board and no players.
  explicit Match(const MatchSetup& setup);

  void SeatPlayers();
  absl::Status ResumeCollapse(const v1::Collapse& collapse);
  absl::Status ResumeItem(const v1::PlacedItem& item);
  absl::Status ResumeSeat(const v1::SeatFrame& seat);
  void TakeMoves(absl::Span<const Move> moves);
  void RunChain(SeatNumber seat);
  void Walk(SeatNumber seat);
  void TakeItem(SeatNumber seat, char letter);
  void Gain(Fighter& fighter, char letter);
  void Strike(SeatNumber seat);
  void Fire(SeatNumber seat, uint32_t slot);
  void Attack(SeatNumber seat, Weapon weapon, std::optional<char> letter);
  void Kill(SeatNumber seat, v1::DeathCause cause, std::optional<SeatNumber> killer = std::nullopt);
  void DropBagAndKill(SeatNumber seat, v1::DeathCause cause,
                      std::optional<SeatNumber> killer = std::nullopt);
  void ExpandCollapse();
  void Swallow(Position cell);
  // The board must show a player there.
  SeatNumber OccupantOf(Position cell) const;

  MatchRules rules_;
  Board board_;
  BySeat<Fighter> fighters_;
  std::optional<Collapse> collapse_;
  TickNumber tick_;
  uint32_t living_ = 0;
  TickEvents events_;
  // An item that was placed is still there for as long as the board shows its letter.
  Placement placement_;
  absl::btree_map<Position, Item> packs_;
  Random order_random_;
  // Room for the lanes of the latest view.
  mutable std::string lanes_;
};

}  // namespace darkforest
