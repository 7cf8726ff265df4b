// A summary is the format's name, SHA-256 of the rest, and a SeasonSnapshot message. A part is its
// players as they lie in memory, and then their names, each ended by a line feed. The parts after
// the last player hold seats as they lie in memory.

#include "services/registry/rules/snapshot.h"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "common/game/rules_version.h"

namespace darkforest::registry {
namespace {

// It names the rules' version, so that no snapshot carries a release past an event that it would
// not understand.
std::string SnapshotFormat() {
  return absl::StrCat("darkforest snapshot 2, rules ", kRulesVersion, "\n");
}

template <typename Record>
absl::string_view MemoryOf(const Record* records, size_t count) {
  static_assert(std::has_unique_object_representations_v<Record>, "padding is not to be stored");
  return {reinterpret_cast<const char*>(records), count * sizeof(Record)};
}

template <typename Record>
void AppendRecords(absl::string_view bytes, std::vector<Record>& records) {
  const size_t count = bytes.size() / sizeof(Record);
  if (count == 0) return;
  records.resize(records.size() + count);
  std::memcpy(&records[records.size() - count], bytes.data(), count * sizeof(Record));
}

absl::Status DamagedSnapshot() {
  return Refusal(absl::StatusCode::kDataLoss, "damaged_snapshot", "it does not fit its checksum");
}

}  // namespace

Snapshot::Snapshot(Season& season, const Bytes32& head) : seats_(season.results_.seats().size()) {
  season.roster_.Freeze();
  *summary_.mutable_facts() = season.facts_;
  summary_.set_head(AsString(head));
  summary_.set_players(season.roster_.size());
  summary_.set_matches(std::string(MemoryOf(season.matches_.data(), season.matches_.size())));
  const std::vector<VersionRecord> versions = season.versions_.Records();
  summary_.set_versions(std::string(MemoryOf(versions.data(), versions.size())));
  for (const auto& [number, match] : season.running_) *summary_.add_running() = match;
  for (const auto& [hash, invite] : season.invites_) {
    v1::StoredInvite& stored = *summary_.add_invites();
    stored.set_hash(AsString(hash));
    stored.set_name(invite.name);
    stored.set_used(invite.used);
  }
  for (const std::string& request : season.requests_) summary_.add_request_ids(request);
  for (const v1::CheckInQueued& queued : season.check_in_queue_) *summary_.add_waiting() = queued;
  for (const Bytes32& hash : season.withdrawn_) summary_.add_withdrawn_tokens(AsString(hash));
}

absl::StatusOr<Snapshot> Snapshot::FromSummary(absl::string_view summary) {
  if (!absl::ConsumePrefix(&summary, SnapshotFormat())) {
    const bool is_foreign = summary.empty() || absl::StartsWith(summary, "darkforest snapshot ");
    return is_foreign ? absl::NotFoundError("no snapshot in this format") : DamagedSnapshot();
  }
  Snapshot snapshot;
  const absl::string_view message = absl::ClippedSubstr(summary, sizeof(Bytes32));
  if (!absl::StartsWith(summary, AsView(Sha256({message}))) ||
      !snapshot.summary_.ParseFromArray(message.data(), static_cast<int>(message.size()))) {
    return DamagedSnapshot();
  }
  return snapshot;
}

uint32_t Snapshot::PlayersIn(uint32_t part) const {
  const uint32_t before = std::min(part * kPlayersPerPart, summary_.players());
  return std::min(summary_.players() - before, kPlayersPerPart);
}

std::string Snapshot::TakePart(Season& season) {
  std::string part = PlayersIn(parts_taken()) > 0 ? TakePlayers(season) : TakeSeats(season);
  summary_.add_part_hashes(AsString(Sha256({part})));
  return part;
}

std::string Snapshot::TakeSeats(const Season& season) {
  const size_t first = seats_taken_;
  seats_taken_ = std::min(first + kSeatsPerPart, seats_);
  return std::string(MemoryOf(season.results_.seats().data() + first, seats_taken_ - first));
}

std::string Snapshot::TakePlayers(Season& season) const {
  std::string part;
  std::string names;
  const uint32_t first = parts_taken() * kPlayersPerPart + 1;
  for (uint32_t i = 0; i < PlayersIn(parts_taken()); ++i) {
    const Player player = season.roster_.TakeFrozen();
    absl::StrAppend(&part, MemoryOf(&player, 1));
    absl::StrAppend(&names, season.roster_.FrozenNameOf(PlayerNumber(first + i)), "\n");
  }
  return part + names;
}

std::string Snapshot::Summary() const {
  const std::string message = summary_.SerializeAsString();
  return absl::StrCat(SnapshotFormat(), AsView(Sha256({message})), message);
}

absl::StatusOr<Season> Snapshot::Load(
    absl::FunctionRef<absl::StatusOr<std::string>(uint32_t part)> read_part) const {
  std::vector<Player> players;
  players.reserve(summary_.players());
  NameList names;
  std::vector<SeatRecord> seats;
  for (int part = 0; part < summary_.part_hashes_size(); ++part) {
    DF_ASSIGN_OR_RETURN(const std::string stored, read_part(part));
    if (AsView(Sha256({stored})) != summary_.part_hashes(part)) return DamagedSnapshot();
    const absl::string_view bytes = stored;
    if (PlayersIn(part) == 0) {
      AppendRecords(bytes, seats);
      continue;
    }
    const size_t names_at = PlayersIn(part) * sizeof(Player);
    AppendRecords(bytes.substr(0, names_at), players);
    for (const auto name : absl::StrSplit(bytes.substr(names_at), '\n', absl::SkipEmpty())) {
      names.Add(name);
    }
  }

  Season season;
  season.facts_ = summary_.facts();
  season.roster_ = Roster(std::move(players), std::move(names), season.start());
  AppendRecords(summary_.matches(), season.matches_);
  season.CountPrunedMatches();
  std::vector<VersionRecord> versions;
  AppendRecords(summary_.versions(), versions);
  season.versions_ = Versions(versions);
  season.LoadResults(std::move(seats));
  for (const v1::RunningMatch& match : summary_.running()) season.Seat(match);
  season.AddInvites(summary_.invites());
  season.requests_.insert(summary_.request_ids().begin(), summary_.request_ids().end());
  for (const v1::CheckInQueued& queued : summary_.waiting()) season.Enqueue(queued);
  for (const std::string& hash : summary_.withdrawn_tokens()) {
    season.withdrawn_.insert(BytesOrZeros(hash));
  }
  return season;
}

}  // namespace darkforest::registry
