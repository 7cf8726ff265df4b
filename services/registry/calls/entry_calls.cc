// The admin's calls about who has entered a season, and who may.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "services/registry/calls/calls.h"
#include "services/registry/log/event_reader.h"
#include "services/registry/rules/invites.h"
#include "services/registry/rules/page.h"

namespace darkforest::registry {
namespace {

// A player who waits for a seat is marked as seen about every 14 s.
constexpr absl::Duration kSeenWhileWaiting = absl::Seconds(16);

// What is needed to tell who is connected, besides when each was last seen.
struct RollCall {
  uint32_t season = 0;
  absl::Time now;
  // Those with a seat in the running round, and the event that opened it.
  absl::flat_hash_set<uint32_t> seated;
  uint64_t round_opened_event = 0;
};

absl::Status AddSightings(Store& store, const RollCall& roll_call, v1::ListPlayersResponse& page) {
  absl::Time round_opened_at = absl::InfiniteFuture();
  if (roll_call.round_opened_event != 0) {
    DF_ASSIGN_OR_RETURN(const v1::Event opened,
                        EventReader(store, roll_call.season).Event(roll_call.round_opened_event));
    round_opened_at = absl::FromUnixSeconds(opened.time());
  }
  const uint32_t first = page.players(0).player().number();
  DF_ASSIGN_OR_RETURN(const std::vector<Sighting> sightings,
                      store.ListSightings(roll_call.season, first, page.players_size()));
  for (const auto& [player, seen_at] : sightings) {
    // A bot is also seen when it collects its seat, and then not until it wants the next.
    const bool is_playing = roll_call.seated.contains(player) && seen_at >= round_opened_at;
    v1::Attendance& line = *page.mutable_players(static_cast<int>(player - first));
    line.set_connected(is_playing || roll_call.now - seen_at <= kSeenWhileWaiting);
    line.set_last_seen_at(absl::ToUnixSeconds(is_playing ? roll_call.now : seen_at));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Draft<v1::ListPlayersResponse>> Handle(const ReadContext& context,
                                                      const v1::ListPlayersRequest& request) {
  DF_ASSIGN_OR_RETURN(const Page page, ReadPage(request.page_size(), request.page_token()));
  const Season& season = context.season;
  Draft<v1::ListPlayersResponse> draft;
  if (page.position >= season.roster().size()) return draft;

  RollCall roll_call = {.season = season.id(), .now = context.now};
  const uint32_t last = std::min(page.position + page.size, season.roster().size());
  for (uint32_t number = page.position + 1; number <= last; ++number) {
    const PlayerNumber player(number);
    v1::Attendance& line = *draft.response.add_players();
    *line.mutable_player() = DescribePlayer(season, player, context.now);
    const Career& career = season.results().CareerOf(player);
    line.set_ticks(career.ticks);
    line.set_missed_ticks(career.missed_ticks);
    if (const uint32_t match = season.MatchOf(player); match != 0) {
      roll_call.seated.insert(number);
      roll_call.round_opened_event = season.matches()[match - 1].opened_event;
    }
  }
  if (last < season.roster().size()) draft.response.set_next_page_token(absl::StrCat(last));
  draft.complete = [roll_call = std::move(roll_call)](Store& store,
                                                      v1::ListPlayersResponse& response) {
    return AddSightings(store, roll_call, response);
  };
  return draft;
}

absl::StatusOr<v1::ListInvitesResponse> Handle(const ReadContext& context,
                                               const v1::ListInvitesRequest& request) {
  return ListInvites(context.season, request);
}

absl::StatusOr<v1::RevokeInvitesResponse> Handle(BatchContext& batch,
                                                 const v1::RevokeInvitesRequest& request) {
  DF_ASSIGN_OR_RETURN(const uint32_t revoked, RevokeInvites(batch.txn, request));
  v1::RevokeInvitesResponse response;
  response.set_revoked(revoked);
  *response.mutable_receipt() = batch.Receipt();
  return response;
}

}  // namespace darkforest::registry
