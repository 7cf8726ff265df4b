#include "tools/retelling/transcript.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/game/map.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/playback.h"

namespace darkforest {
namespace {

using Rows = google::protobuf::RepeatedPtrField<std::string>;

void DrawLayers(const Match& match, Rows& terrain, Rows& items) {
  const Board& board = match.board();
  for (int row = 0; row < board.rows(); ++row) {
    std::string letters(board.Line({row, 0}, Direction::kRight));
    // Items and players stand only on ground.
    for (char& letter : letters) {
      if (letter != kTree && letter != kWater && letter != kVoid) letter = kGround;
    }
    terrain.Add(std::move(letters));
    items.Add(std::string(board.cols(), '.'));
  }
  for (const auto& [cell, item] : match.items()) items[cell.row][cell.col] = item.letter;
}

// Rows hold only the board's letters, so they need no escaping.
std::string AsJson(const std::string& row) { return absl::StrCat("\"", row, "\""); }
std::string AsJson(const google::protobuf::Message& message) { return ToJson(message); }

template <typename List>
std::string JsonField(absl::string_view name, const List& list) {
  std::string json = absl::StrCat("\"", name, "\":[");
  for (int i = 0; i < list.size(); ++i) absl::StrAppend(&json, i > 0 ? "," : "", AsJson(list[i]));
  return json + "]";
}

}  // namespace

v1::Transcript TranscribeStart(const Match& match) {
  v1::Transcript transcript;
  DrawLayers(match, *transcript.mutable_terrain(), *transcript.mutable_items());
  for (const SeatNumber seat : match.all_seats()) {
    v1::Transcript::Spawn& spawn = *transcript.add_spawns();
    spawn.set_player(seat.value());
    spawn.set_row(match.fighter(seat).position.row);
    spawn.set_col(match.fighter(seat).position.col);
  }
  return transcript;
}

v1::Transcript::Tick TranscribeViews(const Match& match) {
  v1::Transcript::Tick tick;
  tick.set_tick(match.tick().value());
  for (const SeatNumber seat : match.all_seats()) {
    if (!match.alive(seat)) continue;
    const View view = match.ViewOf(seat);
    v1::Transcript::View& message = *tick.add_views();
    message.set_player(seat.value());
    message.set_hp(view.hp);
    message.set_armor(view.armor);
    message.set_facing(std::string(NameOf(view.facing)));
    message.set_left(std::string(view.left));
    message.set_center(std::string(view.center));
    message.set_right(std::string(view.right));
    message.set_bag(std::string(view.bag));
  }
  return tick;
}

void TranscribeEvents(const Match& match, v1::Transcript::Tick& tick) {
  for (const SeatNumber seat : match.events().order) {
    v1::Transcript::Action& action = *tick.add_actions();
    action.set_player(seat.value());
    action.set_chain(match.fighter(seat).last_chain.ToText());
  }
  for (const Death& death : match.events().deaths) {
    v1::Transcript::Death& message = *tick.add_deaths();
    message.set_player(death.seat.value());
    message.set_cause(std::string(NameOf(death.cause)));
    if (death.killer) message.set_by(death.killer->value());
  }
}

v1::Transcript TranscribeEnd(const Match& match) {
  v1::Transcript transcript;
  DrawLayers(match, *transcript.mutable_final_terrain(), *transcript.mutable_final_items());
  for (const SeatNumber seat : match.all_seats()) {
    const Fighter& fighter = match.fighter(seat);
    v1::Transcript::Result& result = *transcript.add_results();
    result.set_player(seat.value());
    result.set_alive(fighter.alive());
    result.set_row(fighter.position.row);
    result.set_col(fighter.position.col);
    result.set_kills(fighter.kills);
    result.set_score(match.score(seat));
  }
  return transcript;
}

absl::Status WriteTranscript(const Replay& replay, TranscriptExtent extent,
                             absl::FunctionRef<void(absl::string_view)> write) {
  DF_RETURN_IF_ERROR(VerifyReplay(replay));
  DF_ASSIGN_OR_RETURN(Playback playback, Playback::Start(replay));
  const v1::Transcript start = TranscribeStart(playback.match());
  write("{\n");
  if (extent == TranscriptExtent::kWithSettingsAndSeats) {
    write(absl::StrCat("\"settings\":", ToJson(replay.header.settings()), ",\n",
                       JsonField("seats", replay.header.seats()), ",\n"));
  }
  write(absl::StrCat(JsonField("terrain", start.terrain()), ",\n",
                     JsonField("items", start.items()), ",\n", JsonField("spawns", start.spawns()),
                     ",\n\"ticks\":[\n"));
  while (!playback.AtEnd()) {
    v1::Transcript::Tick tick = TranscribeViews(playback.match());
    DF_RETURN_IF_ERROR(playback.Advance());
    TranscribeEvents(playback.match(), tick);
    write(absl::StrCat(ToJson(tick), playback.AtEnd() ? "\n" : ",\n"));
  }
  const v1::Transcript end = TranscribeEnd(playback.match());
  write(absl::StrCat("],\n", JsonField("final_terrain", end.final_terrain()), ",\n",
                     JsonField("final_items", end.final_items()), ",\n",
                     JsonField("results", end.results()), "}\n"));
  return absl::OkStatus();
}

}  // namespace darkforest
