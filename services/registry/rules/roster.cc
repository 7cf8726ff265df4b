#include "services/registry/rules/roster.h"

#include <algorithm>
#include <functional>
#include <string>

#include "absl/strings/match.h"
#include "common/game/limits.h"
#include "common/game/names.h"

namespace darkforest::registry {
namespace {

constexpr int kPlayerBits = 22;
static_assert(limits::kPlayersPerSeason < 1 << kPlayerBits);

// Packed deadlines sort by time, and then by player.
int64_t Pack(Instant time, PlayerNumber player) {
  return time.value() << kPlayerBits | player.value();
}
Roster::Deadline Unpack(int64_t word) {
  return {Instant(word >> kPlayerBits), PlayerNumber(word & ((1 << kPlayerBits) - 1))};
}

// Copies the keys out first, which is faster than looking up two players for each comparison.
RankedList Rank(const std::vector<PlayerNumber>& players, const auto& key) {
  std::vector<std::pair<decltype(key(kNobody)), PlayerNumber>> keyed;
  keyed.reserve(players.size());
  for (const PlayerNumber player : players) keyed.emplace_back(key(player), player);
  std::ranges::sort(keyed);
  RankedList list;
  for (const auto& entry : keyed) list.Append(entry.second);
  return list;
}

}  // namespace

Roster::Roster(std::vector<Player> players, NameList names, Instant start)
    : start_(start), players_(std::move(players)), names_(std::move(names)) {
  by_name_.Reserve(size());
  for (PlayerIndex* index : {&by_address_, &by_token_}) index->Reserve(size());
  std::vector<int64_t> deadlines;
  std::vector<PlayerNumber> unbanned;
  std::vector<PlayerNumber> out;
  for (const PlayerNumber number : numbers()) {
    const Player& player = (*this)[number];
    IndexIdentity(number);
    history_.NoteLoaded(number, player);
    if (player.deadline != kNoInstant) deadlines.push_back(Pack(player.deadline, number));
    if (!player.banned) unbanned.push_back(number);
    if (player.banned) banned_.insert(number);
    player.active() ? active_.Append(number) : out.push_back(number);
  }
  std::sort(deadlines.begin(), deadlines.end());
  deadlines_.insert(deadlines.begin(), deadlines.end());
  by_points_ = Rank(unbanned, PointsKey());
  out_ = Rank(out, SurvivalKey(kNoInstant));
}

PlayerNumber Roster::WithName(absl::string_view name) const {
  const std::string key = NameKey(name);
  return by_name_.Find(LookOf(key), [&](PlayerNumber player) { return name_keys_[player] == key; });
}

PlayerNumber Roster::WithNameLike(absl::string_view name, PlayerNumber except) const {
  const auto find = [&](const std::string& look, const NameList& list) {
    return by_name_.Find(look, [&](PlayerNumber player) {
      return player != except && LookOf(list[player]) == look;
    });
  };
  const PlayerNumber in_any_case = find(LookOf(NameKey(name)), name_keys_);
  return in_any_case != kNobody ? in_any_case : find(LookOf(name), names_);
}

PlayerNumber Roster::WithAddress(const Address& address) const {
  return by_address_.Find(AsView(address),
                          [&](PlayerNumber player) { return (*this)[player].address == address; });
}

PlayerNumber Roster::WithToken(const Bytes32& token_hash) const {
  return by_token_.Find(AsView(token_hash), [&](PlayerNumber player) {
    return (*this)[player].token_hash == token_hash;
  });
}

PlayerNumber Roster::FirstActiveAfter(PlayerNumber player) const {
  for (uint32_t index = player.value(); index < size(); ++index) {
    if (players_[index].active()) return PlayerNumber(index + 1);
  }
  return kNobody;
}

bool Roster::HasEntered(const v1::CtfdAccount& account) const {
  return ctfd_users_.contains(account.user_id()) || ctfd_teams_.contains(account.team_id());
}

std::vector<PlayerNumber> Roster::Search(absl::string_view part) const {
  const std::string key = SearchKey(NameKey(part));
  if (key.empty() || absl::StrContains(key, '\n')) return {};
  return search_keys_.Search(key);
}

std::optional<Roster::Deadline> Roster::FirstDeadline() const {
  if (deadlines_.empty()) return std::nullopt;
  return Unpack(*deadlines_.begin());
}

int64_t Roster::Survived(const Player& record, Instant now) const {
  const Instant until = record.active() ? now : record.out_at;
  return std::max<int64_t>(0, until - std::max(record.registered_at, start_));
}

void Roster::Add(const Player& player, absl::string_view name) {
  players_.push_back(player);
  names_.Add(name);
  const PlayerNumber number(size());
  IndexIdentity(number);
  if (player.deadline != kNoInstant) deadlines_.insert(Pack(player.deadline, number));
  EnterTables(number);
  active_.Append(number);
  history_.NoteChange(number, std::nullopt, player);
}

void Roster::IndexIdentity(PlayerNumber player) {
  const Player& record = (*this)[player];
  name_keys_.Add(NameKey(names_[player]));
  search_keys_.Add(SearchKey(name_keys_[player]));
  by_name_.Add(names_[player], name_keys_[player], player);
  by_address_.Add(AsView(record.address), player);
  // An audit knows no tokens, and its zeros would all collide.
  if (record.token_hash != Bytes32{}) by_token_.Add(AsView(record.token_hash), player);
  if (record.ctfd_user != 0) ctfd_users_.insert(record.ctfd_user);
  if (record.ctfd_team != 0) ctfd_teams_.insert(record.ctfd_team);
}

Player& Roster::Edit(PlayerNumber player) {
  if (player.value() >= frozen_.next && player.value() <= frozen_.last) {
    frozen_.originals.try_emplace(player, BeforeDeadlinesMoved(player));
  }
  return players_[player.value() - 1];
}

Player Roster::TakeFrozen() {
  const PlayerNumber player(frozen_.next++);
  const auto original = frozen_.originals.extract(player);
  return original ? original.mapped() : BeforeDeadlinesMoved(player);
}

absl::string_view Roster::FrozenNameOf(PlayerNumber player) const {
  const auto original = frozen_.original_names.find(player);
  return original == frozen_.original_names.end() ? NameOf(player) : original->second;
}

Player Roster::BeforeDeadlinesMoved(PlayerNumber player) const {
  Player record = (*this)[player];
  if (record.deadline != kNoInstant) record.deadline = record.deadline - frozen_.moved_by;
  return record;
}

void Roster::SetToken(PlayerNumber player, const Bytes32& token_hash) {
  by_token_.Remove(AsView(Edit(player).token_hash), player);
  Edit(player).token_hash = token_hash;
  by_token_.Add(AsView(token_hash), player);
}

void Roster::SetDeadline(PlayerNumber player, Instant deadline) {
  deadlines_.erase(Pack(Edit(player).deadline, player));
  Edit(player).deadline = deadline;
  if (deadline != kNoInstant) deadlines_.insert(Pack(deadline, player));
}

void Roster::MoveEveryDeadline(int64_t seconds) {
  absl::btree_set<int64_t> moved;
  for (const int64_t packed : deadlines_) {
    const auto [time, player] = Unpack(packed);
    players_[player.value() - 1].deadline = time + seconds;
    moved.insert(moved.end(), Pack(time + seconds, player));
  }
  deadlines_ = std::move(moved);
  frozen_.moved_by += seconds;
}

void Roster::LeaveTables(PlayerNumber player) {
  if ((*this)[player].banned) return;
  by_points_.Erase(player, PointsKey());
  if (ranks_by_rating_) by_rating_.Erase(player, RatingKey());
}

void Roster::EnterTables(PlayerNumber player) {
  if ((*this)[player].banned) return;
  by_points_.Insert(player, PointsKey());
  if (ranks_by_rating_) by_rating_.Insert(player, RatingKey());
}

void Roster::RankByRating() {
  std::vector<PlayerNumber> unbanned;
  for (const PlayerNumber player : numbers()) {
    if (!(*this)[player].banned) unbanned.push_back(player);
  }
  by_rating_ = Rank(unbanned, RatingKey());
  ranks_by_rating_ = true;
}

void Roster::AddPoints(PlayerNumber player, int64_t points, Instant now) {
  const Score before = Score::Of((*this)[player]);
  LeaveTables(player);
  Edit(player).points += points;
  Edit(player).points_reached_at = now;
  EnterTables(player);
  history_.NoteChange(player, before, (*this)[player]);
}

void Roster::SetRating(PlayerNumber player, Rating rating) {
  const Score before = Score::Of((*this)[player]);
  if (before.rating == rating) return;
  LeaveTables(player);
  Edit(player).rating = rating;
  EnterTables(player);
  history_.NoteChange(player, before, (*this)[player]);
}

void Roster::PutOut(PlayerNumber player, v1::OutCause cause, Instant now) {
  const Score before = Score::Of((*this)[player]);
  SetDeadline(player, kNoInstant);
  active_.Erase(player, std::identity());
  Edit(player).out_cause = cause;
  Edit(player).out_at = now;
  out_.Insert(player, SurvivalKey(now));
  history_.NoteChange(player, before, (*this)[player]);
}

void Roster::Reinstate(PlayerNumber player) {
  const Score before = Score::Of((*this)[player]);
  out_.Erase(player, SurvivalKey(kNoInstant));
  Edit(player).out_cause = v1::OUT_CAUSE_UNSPECIFIED;
  Edit(player).out_at = kNoInstant;
  active_.Insert(player, std::identity());
  history_.NoteChange(player, before, (*this)[player]);
}

void Roster::SetBanned(PlayerNumber player, bool banned) {
  if (banned == banned_.contains(player)) return;
  const Score before = Score::Of((*this)[player]);
  LeaveTables(player);
  Edit(player).banned = banned ? 1 : 0;
  EnterTables(player);
  if (banned) {
    banned_.insert(player);
  } else {
    banned_.erase(player);
  }
  history_.NoteChange(player, before, (*this)[player]);
}

void Roster::AdjustPoints(PlayerNumber player, int64_t points) {
  AddPoints(player, points, (*this)[player].points_reached_at);
}

void Roster::Rename(PlayerNumber player, absl::string_view name) {
  frozen_.original_names.try_emplace(player, NameOf(player));
  by_name_.Remove(names_[player], name_keys_[player], player);
  names_.Replace(player, name);
  name_keys_.Replace(player, NameKey(name));
  search_keys_.Replace(player, SearchKey(name_keys_[player]));
  by_name_.Add(names_[player], name_keys_[player], player);
}

}  // namespace darkforest::registry
