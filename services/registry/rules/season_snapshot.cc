// A snapshot is the format's name, SHA-256 of the rest, the length of a SeasonSnapshot message as
// 8 bytes, that message, and the arrays of players and matches as they lie in memory.

#include <cstring>
#include <type_traits>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/core/hash.h"
#include "common/core/status.h"
#include "services/registry/rules/season.h"

namespace darkforest::registry {
namespace {

constexpr absl::string_view kSnapshotFormat = "darkforest snapshot 1\n";

template <typename Record>
absl::string_view MemoryOf(const Record* records, size_t count) {
  static_assert(std::has_unique_object_representations_v<Record>, "padding is not to be stored");
  return {reinterpret_cast<const char*>(records), count * sizeof(Record)};
}

// Takes `count` records from the front of `bytes`, if it has that many.
template <typename Record>
bool TakeRecords(absl::string_view& bytes, size_t count, std::vector<Record>& records) {
  if (bytes.size() / sizeof(Record) < count) return false;
  records.resize(count);
  if (count > 0) std::memcpy(records.data(), bytes.data(), count * sizeof(Record));
  bytes.remove_prefix(count * sizeof(Record));
  return true;
}

absl::Status DamagedSnapshot(absl::string_view why) {
  return Refusal(absl::StatusCode::kDataLoss, "damaged_snapshot", why);
}

}  // namespace

std::string Season::ToSnapshot(absl::string_view trailer) const {
  v1::SeasonSnapshot snapshot;
  *snapshot.mutable_facts() = facts_;
  snapshot.set_names(roster_.names().text());
  snapshot.set_players(roster_.size());
  snapshot.set_matches(matches_.size());
  for (const auto& [number, match] : running_) *snapshot.add_running() = match;
  for (const auto& [hash, invite] : invites_) {
    v1::StoredInvite& stored = *snapshot.add_invites();
    stored.set_hash(AsString(hash));
    stored.set_name(invite.name);
    stored.set_used(invite.used);
  }
  for (const std::string& request : requests_) snapshot.add_request_ids(request);
  for (const v1::CheckInQueued& queued : waiting_) *snapshot.add_waiting() = queued;
  for (const Bytes32& hash : withdrawn_) snapshot.add_withdrawn_tokens(AsString(hash));

  const std::string message = snapshot.SerializeAsString();
  const uint64_t message_size = message.size();
  const absl::string_view length = MemoryOf(&message_size, 1);
  const absl::string_view players = MemoryOf(roster_.players().data(), roster_.size());
  const absl::string_view matches = MemoryOf(matches_.data(), matches_.size());
  return absl::StrCat(kSnapshotFormat, AsView(Sha256({length, message, players, matches})), length,
                      message, players, matches, trailer);
}

absl::StatusOr<Season> Season::FromSnapshot(absl::string_view bytes) {
  if (!absl::ConsumePrefix(&bytes, kSnapshotFormat)) {
    return DamagedSnapshot("it is not in the format that this build writes");
  }
  std::vector<Bytes32> checksum;
  if (!TakeRecords(bytes, 1, checksum) || checksum[0] != Sha256({bytes})) {
    return DamagedSnapshot("it does not fit its checksum");
  }
  Season season;
  std::vector<uint64_t> length;
  std::vector<char> message;
  v1::SeasonSnapshot snapshot;
  std::vector<Player> players;
  const bool whole = TakeRecords(bytes, 1, length) && TakeRecords(bytes, length[0], message) &&
                     snapshot.ParseFromArray(message.data(), static_cast<int>(message.size())) &&
                     TakeRecords(bytes, snapshot.players(), players) &&
                     TakeRecords(bytes, snapshot.matches(), season.matches_) && bytes.empty();
  const std::vector<absl::string_view> names =
      absl::StrSplit(snapshot.names(), '\n', absl::SkipEmpty());
  if (!whole || names.size() != players.size()) return DamagedSnapshot("its parts do not add up");

  season.facts_ = snapshot.facts();
  season.roster_ = Roster(std::move(players), names, season.settings().start());
  for (const v1::RunningMatch& match : snapshot.running()) season.Seat(match);
  season.AddInvites(snapshot.invites());
  season.requests_.insert(snapshot.request_ids().begin(), snapshot.request_ids().end());
  for (const v1::CheckInQueued& queued : snapshot.waiting()) season.StartWaiting(queued);
  for (const std::string& hash : snapshot.withdrawn_tokens()) {
    season.withdrawn_.insert(BytesOrZeros(hash));
  }
  return season;
}

}  // namespace darkforest::registry
