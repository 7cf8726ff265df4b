#include "tests/simulation/world/witness.h"

#include <algorithm>
#include <sstream>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/recording.h"
#include "services/registry/leases/match_parts.h"
#include "services/registry/log/event_reader.h"
#include "tests/simulation/world/submitted_mind.h"
#include "tools/audit/export_file.h"

namespace darkforest::simulation {
namespace {

template <typename... Pieces>
absl::Status Broken(absl::string_view reason, const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kDataLoss, reason, sentence...);
}

// Keeps the first value for a key, and returns whether `message` is the same.
template <typename Map>
bool Agrees(Map& first_seen, const typename Map::key_type& key,
            const google::protobuf::Message& message) {
  const std::string bytes = message.SerializeAsString();
  return first_seen.try_emplace(key, bytes).first->second == bytes;
}

// Whether `tick` has just what a submitted bot answered, unless its seat was removed.
bool Plays(const TickInput& tick, SeatNumber seat, const std::string& answer) {
  const auto move = std::ranges::find(tick.moves, seat, &Move::seat);
  if (move != tick.moves.end()) return move->chain.ToText() == answer;
  return absl::c_linear_search(tick.removed, seat) || !Chain::Parse(answer, limits::kSteps).ok();
}

struct Log {
  std::vector<std::string> stored;
  std::vector<v1::Event> events;
};

absl::StatusOr<Log> ReadLog(registry::Store& store) {
  DF_ASSIGN_OR_RETURN(const std::vector<registry::SeasonRow> seasons,
                      store.ListSeasons(absl::InfinitePast()));
  if (seasons.size() != 1) return Broken("no_season", "one creation made ", seasons.size());

  registry::EventReader reader(store, 1);
  Log log;
  while (log.events.size() < seasons.front().last_event) {
    DF_ASSIGN_OR_RETURN(const auto run, reader.EventsAfter(log.events.size(), /*as_stored=*/true));
    for (const std::string& stored : run.stored()) {
      log.stored.push_back(stored);
      if (!log.events.emplace_back().ParseFromString(stored)) {
        return Broken("lost_write", "an event cannot be read");
      }
    }
  }
  return log;
}

}  // namespace

std::optional<Witness::Write> Witness::WriteOf(const v1::Event& event) {
  switch (event.kind_case()) {
    case v1::Event::kRegistered:
      return Write("the registration of " + event.registered().name(),
                   event.registered().address());
    case v1::Event::kCheckedIn:
      return Write(
          absl::StrCat("check-in ", event.checked_in().nonce(), " of ", event.checked_in().name()),
          event.checked_in().SerializeAsString());
    case v1::Event::kTreasuryFunded:
    case v1::Event::kPointsAdjusted:
      return Write(event.request_id(), "");
    case v1::Event::kBanned:
      return Write("the ban of " + event.banned().name(), "");
    case v1::Event::kTokenReset:
      return Write("the new token of " + event.token_reset().name(), "");
    case v1::Event::kMatchVoided:
      return Write(absl::StrCat("the voiding of match ", event.match_voided().match()), "");
    case v1::Event::kScoreVoided:
      return Write(absl::StrCat("the voiding of match ", event.score_voided().match()), "");
    case v1::Event::kMatchScored:
      return Write(absl::StrCat("the end of match ", event.match_scored().match()),
                   event.match_scored().result().SerializeAsString());
    default:
      return std::nullopt;
  }
}

void Witness::Note(const v1::RegisterRequest&, const v1::RegisterResponse& response) {
  v1::Event event;
  event.mutable_registered()->set_name(response.player().name());
  event.mutable_registered()->set_address(response.player().address());
  Expect(event);
}

void Witness::Note(const v1::CheckInRequest& request, const v1::CheckInResponse& response) {
  v1::Event event;
  *event.mutable_checked_in() = response.check_in();
  // It must be the check-in that was asked for.
  event.mutable_checked_in()->set_nonce(request.nonce());
  event.mutable_checked_in()->set_entropy(request.entropy());
  Expect(event);
}

void Witness::Note(const v1::FundTreasuryRequest& request, const v1::FundTreasuryResponse&) {
  v1::Event event;
  event.set_request_id(request.request_id());
  event.mutable_treasury_funded();
  Expect(event);
}

void Witness::Note(const v1::AdjustPointsRequest& request, const v1::AdjustPointsResponse&) {
  v1::Event event;
  event.set_request_id(request.request_id());
  event.mutable_points_adjusted();
  Expect(event);
}

void Witness::Note(const v1::BanPlayerRequest& request, const v1::BanPlayerResponse&) {
  v1::Event event;
  event.mutable_banned()->set_name(request.player());
  Expect(event);
}

void Witness::Note(const v1::ResetTokenRequest& request, const v1::ResetTokenResponse&) {
  v1::Event event;
  event.mutable_token_reset()->set_name(request.player());
  Expect(event);
}

void Witness::Note(const v1::VoidMatchRequest& request, const v1::VoidMatchResponse&) {
  v1::Event event;
  event.mutable_match_voided()->set_match(request.match());
  Expect(event);
}

// A read, too, may show only what is committed.
void Witness::Note(const v1::HeartbeatRequest&, const v1::HeartbeatResponse& response) {
  for (const v1::SeasonHeartbeat& beat : response.seasons()) {
    promises_.receipts.receipts.push_back(beat.season().head());
  }
}

void Witness::Note(const v1::StoreTicksRequest& request, const v1::StoreTicksResponse& response) {
  for (int i = 0; i < request.writes_size(); ++i) {
    const v1::TickWrite& write = request.writes(i);
    const v1::WriteOutcome outcome = response.acks(i).outcome();
    if (outcome == v1::WRITE_OUTCOME_FENCED) ++tally["fenced writes"];
    if (outcome != v1::WRITE_OUTCOME_STORED || !write.has_tick()) continue;
    Stored(write.lease().match(), write.tick());
    if (!write.has_result()) continue;
    v1::Event event;
    event.mutable_match_scored()->set_match(write.lease().match());
    *event.mutable_match_scored()->mutable_result() = write.result();
    Expect(event);
  }
}

void Witness::Stored(uint32_t match, const v1::StoredTick& tick) {
  if (Agrees(promises_.ticks, {match, tick.tick()}, tick)) return;
  changed_tick_.Update(Broken("changed_tick", "tick ", tick.tick(), " of match ", match,
                              " was stored in two forms"));
}

void Witness::See(const std::string& seed_hash, const std::string& player, v1::View view) {
  view.clear_answer_within_ms();
  if (Agrees(views_, {seed_hash, view.tick(), player}, view)) return;
  changed_tick_.Update(Broken("changed_tick", player, " had two views of tick ", view.tick(),
                              " of the match with seed hash ", ToHex(seed_hash)));
}

void Witness::HearWait(registry::Store& store, const Bytes32& token_hash,
                       const v1::AwaitSeatRequest& request, const v1::Waiting& waiting) {
  const Bytes32 no_admin = {};
  const registry::MatchParts parts(store, no_admin);
  const std::vector<registry::LeaseRow> leases = store.ListLeases().value();
  for (const registry::LeaseRow& lease : leases) {
    const v1::ClaimedMatch match = parts.Claimed(lease).value();
    const auto& tokens = match.access().seat_token_hashes();
    const auto own = absl::c_find(tokens, AsView(token_hash));
    if (waiting.reason() != absl::StrCat("round ", match.round(), " is still being played") ||
        own == tokens.end() || match.seats(static_cast<int>(own - tokens.begin())).version() != 0) {
      continue;
    }
    ++tally["seats skipped"];
    if (request.after_match() == lease.id.match) continue;
    Object("unseated", absl::StrCat("a player of match ", lease.id.match,
                                    " was left waiting after match ", request.after_match()));
  }
}

void Witness::NoteBackup(registry::Store& store) {
  promises_at_backup_ = promises_;
  events_at_backup_ = ReadLog(store).value().events.size();
}

void Witness::NoteRestore(registry::Store& store) {
  promises_ = promises_at_backup_;
  const Log log = ReadLog(store).value();
  for (const v1::Event& event : absl::MakeSpan(log.events).subspan(events_at_backup_)) {
    revealed_.insert(
        {event.checked_in().secret(), event.match_scored().seed(), event.match_voided().seed()});
  }
  revealed_.erase("");
}

void Witness::Object(absl::string_view reason, absl::string_view sentence) {
  objection_.Update(Broken(reason, sentence));
}

absl::Status Witness::Judge(registry::Store& store,
                            const std::vector<v1::ListStandingsResponse>& standings) {
  DF_ASSIGN_OR_RETURN(const Log log, ReadLog(store));
  std::stringstream file;
  audit::ExportWriter exported(file);
  for (size_t i = 0; i < log.events.size(); ++i) {
    std::optional<std::string> replay;
    if (log.events[i].has_match_scored()) {
      DF_ASSIGN_OR_RETURN(const registry::PartSlice part,
                          store.ReadPart({1, log.events[i].match_scored().match()},
                                         registry::MatchPart::kReplay, 0, kMostReplayBytes));
      DF_RETURN_IF_ERROR(CheckReplay(part.bytes));
      replay = part.bytes;
    }
    exported.AddEvent(log.stored[i], std::move(replay));
  }
  for (const v1::ListStandingsResponse& shown : standings) exported.AddStandings(shown);
  exported.Finish();

  DF_RETURN_IF_ERROR(CheckNothingIsReused(log.events));
  DF_RETURN_IF_ERROR(CheckWrites(log.events));
  DF_RETURN_IF_ERROR(changed_tick_);
  DF_RETURN_IF_ERROR(audit::AuditExport(file, {promises_.receipts}).status());
  return objection_;
}

absl::Status Witness::CheckWrites(const std::vector<v1::Event>& log) {
  std::map<std::string, std::string> logged;
  for (const v1::Event& event : log) {
    ++tally[std::string(v1::Event::descriptor()->FindFieldByNumber(event.kind_case())->name())];
    const std::optional<Write> write = WriteOf(event);
    if (write && !logged.insert(*write).second) {
      return Broken("doubled_write", write->first, " is in the log twice");
    }
  }
  for (const auto& [name, contents] : promises_.writes) {
    if (const auto found = logged.find(name); found == logged.end() || found->second != contents) {
      return Broken("lost_write", name, " is not in the log as it was acknowledged");
    }
  }
  return absl::OkStatus();
}

absl::Status Witness::CheckNothingIsReused(const std::vector<v1::Event>& log) const {
  for (const v1::Event& event : log) {
    if (revealed_.contains(event.checked_in().secret())) {
      return Broken("secret_reused", "event ", event.number(), " rolls with a revealed secret");
    }
    if (revealed_.contains(event.match_scored().seed())) {
      return Broken("seed_reused", "event ", event.number(), " scores a match on a revealed seed");
    }
  }
  return absl::OkStatus();
}

// Every tick and view that anyone was told of must be the one that the replay gives, and
// every answer of a submitted bot must be in it.
absl::Status Witness::CheckReplay(absl::string_view file) {
  DF_ASSIGN_OR_RETURN(const Replay replay, DecodeReplay(file));
  DF_ASSIGN_OR_RETURN(Recording again, Recording::Start(replay.header));
  const uint32_t match = replay.header.match();
  const std::string seed_hash = AsString(Sha256({replay.header.seed()}));
  std::vector<SubmittedMind> minds;
  for (const v1::Seat& seat : replay.header.seats())
    minds.emplace_back(seat.player(), seat.version());
  TickLog::Cursor cursor;
  for (TickInput tick; !again.match().over() && replay.ticks.Read(cursor, tick);) {
    for (const SeatNumber seat : again.match().all_seats()) {
      const v1::Seat& occupant = replay.header.seats(seat.value());
      if (!again.match().alive(seat) || occupant.player() == 0) continue;
      v1::View view;
      FillView(again.match().ViewOf(seat), view);
      if (occupant.version() == 0) {
        See(seed_hash, occupant.name(), std::move(view));
      } else if (Plays(tick, seat, minds[seat.value()].Answer(view))) {
        ++tally["ticks of submitted bots"];
      } else {
        return Broken("missed_tick", "tick ", view.tick(), " of match ", match,
                      " lacks the answer of the bot that ", occupant.name(), " submitted");
      }
    }
    again.Play(tick);
    Stored(match, again.StoredTick());
  }
  return absl::OkStatus();
}

}  // namespace darkforest::simulation
