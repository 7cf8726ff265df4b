#include "common/wording/ctftime.h"

#include "common/base/json.h"
#include "common/wording/scores.h"
#include "google/protobuf/struct.pb.h"

namespace darkforest {

std::string CtftimeFeed(const v1::ListStandingsResponse& standings) {
  google::protobuf::Struct feed;
  google::protobuf::ListValue& lines = *(*feed.mutable_fields())["standings"].mutable_list_value();
  for (const v1::Standing& standing : standings.standings()) {
    const v1::Player& player = standing.player();
    auto& line = *lines.add_values()->mutable_struct_value()->mutable_fields();
    line["pos"].set_number_value(standing.rank());
    line["team"].set_string_value(player.name());
    line["score"].set_number_value(ScoreOf(player, standings.ranking()));
  }
  return ToJson(feed);
}

}  // namespace darkforest
