#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/frozen.h"
#include "common/game/limits.h"
#include "common/game/settings.h"
#include "services/registry/calls/calls.h"
#include "services/registry/calls/rounds.h"
#include "services/registry/leases/lease.h"
#include "services/registry/leases/runners.h"
#include "services/registry/log/event_reader.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/fingerprint.h"
#include "services/registry/rules/freeze.h"
#include "services/registry/rules/page.h"
#include "services/registry/rules/present_names.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

// A page of matches ends early at this size, well within what any client accepts.
constexpr size_t kMatchPageBytes = 1 << 20;

struct ListedMatch {
  uint32_t number;
  MatchRecord record;
};

// A page of matches, before their events are read.
struct MatchPage {
  uint32_t season = 0;
  std::optional<PageWalk> walk;
  // The first match of the walk. A restore can give its number to another match, but while it is
  // the same, so are all the older ones.
  ListedMatch anchor = {};
  std::vector<ListedMatch> matches;
  // The match that follows them, or 0.
  uint32_t next = 0;
  // Whether the caller is behind a freeze, and so has no match to watch.
  bool frozen = false;
  // Set if these are such a caller's own matches, as they are now.
  struct Own {
    PlayerNumber player;
    uint64_t freeze_event;
  };
  std::optional<Own> own;
};

absl::Status DescribeMatches(Store& store, const MatchPage& listed, v1::ListMatchesResponse& page) {
  const uint32_t season = listed.season;
  DF_ASSIGN_OR_RETURN(const absl::Time clock, store.Now());
  HostAddresses hosts(store, season, clock);
  // Each keeps its row, which the next match of the round is likely to share.
  EventReader openings(store, season);
  EventReader closings(store, season);
  DF_ASSIGN_OR_RETURN(const v1::Event anchor, openings.Event(listed.anchor.record.opened_event));
  const PageWalk walk = {listed.anchor.number,
                         Fingerprint(anchor.time(), anchor.match_opened().seed_hash())};
  if (listed.walk && listed.walk->fingerprint != walk.fingerprint) return ListMoved();
  if (listed.next != 0) page.set_next_page_token(PageToken(listed.next, walk));
  size_t bytes = 0;
  for (const auto& [number, record] : listed.matches) {
    if (bytes >= kMatchPageBytes) {
      page.set_next_page_token(PageToken(number, walk));
      break;
    }
    DF_ASSIGN_OR_RETURN(const v1::Event opened, openings.Event(record.opened_event));
    std::optional<v1::Event> closed;
    if (record.closed_event != 0) {
      DF_ASSIGN_OR_RETURN(closed, closings.Event(record.closed_event));
    }
    v1::Match& match = *page.add_matches();
    match = DescribeMatch(record, opened, closed ? &*closed : nullptr);
    if (!closed && !listed.frozen) match.set_address(hosts.Of(number));
    if (listed.own && (!closed || record.closed_event > listed.own->freeze_event)) {
      match = OwnPartOf(match, listed.own->player);
    }
    bytes += match.ByteSizeLong();
  }
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> LastScored(const Season& season) {
  // Seats are recorded as their matches end.
  for (const SeatRecord& seat : std::views::reverse(season.results().seats())) {
    if (season.StateOf(seat.match) == v1::MATCH_STATE_SCORED) return seat.match;
  }
  return Unknown("no_replay", "no match of this season has been scored yet; try again after one");
}

absl::Status NoReplay(uint32_t match, v1::MatchState state) {
  if (state == v1::MATCH_STATE_RUNNING) {
    return NotNow("match_running", "match ", match, " has no replay until it ends; try again then");
  }
  return Unknown("no_replay", "match ", match,
                 state == v1::MATCH_STATE_VOIDED
                     ? " was voided, and has no replay; choose a scored match"
                     : " had its replay pruned; ask the organiser for an export from before");
}

// A freeze hides a ban's event until it is too late to appeal. So its player is told the reason in
// an announcement that only they get.
struct HiddenBan {
  absl::Status Announce(Store& store, v1::Season& season) const {
    EventReader reader(store, season.id());
    for (uint64_t number = last_event; number > freeze_event; --number) {
      DF_ASSIGN_OR_RETURN(v1::Event event, reader.Event(number));
      if (PlayerOf(event.banned()) != player) continue;
      const std::string reason = event.banned().reason();
      event.mutable_announced()->set_text(
          absl::StrCat("You were banned", reason.empty() ? "" : ": ", reason));
      *season.add_announcements() = std::move(event);
      absl::c_sort(*season.mutable_announcements(),
                   [](const v1::Event& a, const v1::Event& b) { return a.number() < b.number(); });
      break;
    }
    return absl::OkStatus();
  }

  PlayerNumber player;
  uint64_t freeze_event = 0;
  uint64_t last_event = 0;
};

}  // namespace

absl::StatusOr<Draft<v1::GetPlayerResponse>> Handle(const ReadContext& context,
                                                    const v1::GetPlayerRequest& request) {
  if (request.check_ins() > limits::kPageSize) {
    return Invalid("page_too_large", "check_ins is at most ", limits::kPageSize);
  }
  DF_ASSIGN_OR_RETURN(const PlayerNumber player, context.PlayerMeant(request.player()));
  const Season& season = context.SeasonAbout(request.player());
  Draft<v1::GetPlayerResponse> draft;
  draft.response.set_season(context.season.id());
  *draft.response.mutable_player() = DescribePlayer(season, player, context.now);
  draft.response.set_now_ms(absl::ToUnixMillis(context.now));
  // A rank depends on the others' results, so even the caller's own is as at any freeze.
  if (context.season.roster().Has(player)) {
    const Place place = PlaceOf(context.season, player, context.now);
    draft.response.set_rank(place.rank);
    draft.response.set_ranked_players(place.ranked_players);
  }

  const uint64_t latest = season.roster()[player].last_check_in;
  if (latest == 0 || request.check_ins() == 0) return draft;
  draft.complete = [latest, names = PresentNames(season),
                    wanted = static_cast<int>(request.check_ins())](
                       Store& store, v1::GetPlayerResponse& response) -> absl::Status {
    EventReader reader(store, response.season());
    for (uint64_t number = latest; number != 0 && response.check_ins_size() < wanted;) {
      v1::Event& event = *response.add_check_ins();
      DF_ASSIGN_OR_RETURN(event, reader.Event(number));
      names.WriteInto(event);
      number = event.checked_in().previous_event();
    }
    return absl::OkStatus();
  };
  return draft;
}

absl::StatusOr<Draft<v1::GetSeasonResponse>> Handle(const ReadContext& context,
                                                    const v1::GetSeasonRequest&) {
  Draft<v1::GetSeasonResponse> draft;
  *draft.response.mutable_season() = context.Describe();
  draft.response.set_caller_role(context.caller.role);
  const Season& season = context.present();
  // What else a round waits for would tell how many have played since a freeze.
  if (TakesSubmissions(season.settings()) && !season.ended() && season.running().empty() &&
      context.behind_freeze == nullptr) {
    draft.response.mutable_season()->set_waiting_for(WhyNoRound(season, context.row, context.now));
  }
  if (const PlayerNumber player = context.caller.player;
      context.behind_freeze != nullptr && player != kNobody && season.roster()[player].banned) {
    draft.complete = [ban = HiddenBan{player, context.season.last_event(), season.last_event()}](
                         Store& store, v1::GetSeasonResponse& response) {
      return ban.Announce(store, *response.mutable_season());
    };
    return draft;
  }
  if (!WantsRunner(season, context.now)) return draft;
  draft.complete = [](Store& store, v1::GetSeasonResponse& response) -> absl::Status {
    DF_ASSIGN_OR_RETURN(const Runners runners, Runners::Read(store));
    if (runners.empty()) response.mutable_season()->set_waiting_for(std::string(kNoRunner));
    return absl::OkStatus();
  };
  return draft;
}

absl::StatusOr<v1::ListStandingsResponse> Handle(const ReadContext& context,
                                                 const v1::ListStandingsRequest& request) {
  return ListStandings(context.season, request, context.now);
}

absl::StatusOr<Draft<v1::ListMatchesResponse>> Handle(const ReadContext& context,
                                                      const v1::ListMatchesRequest& request) {
  DF_ASSIGN_OR_RETURN(const Page page, ReadPage(request.page_size(), request.page_token()));
  const Season& season =
      request.player().empty() ? context.season : context.SeasonAbout(request.player());
  const std::vector<MatchRecord>& records = season.matches();
  uint32_t newest = records.size();
  if (page.position != 0) newest = std::min(newest, page.position);
  if (request.match() != 0) newest = std::min(newest, request.match());
  PlayerNumber player;
  if (!request.player().empty()) {
    DF_ASSIGN_OR_RETURN(player, FindPlayer(season, request.player()));
  }
  const auto latest = [&](uint32_t at_most) {
    return player == kNobody ? at_most : season.LatestMatchOf(player, at_most);
  };

  Draft<v1::ListMatchesResponse> draft;
  MatchPage listed = {.season = context.season.id(), .walk = page.walk};
  listed.frozen = context.behind_freeze != nullptr;
  if (&season != &context.season) listed.own = {player, context.season.last_event()};
  uint32_t oldest = std::max(request.match(), 1U);
  if (request.state() == v1::MATCH_STATE_RUNNING) {
    const auto& running = season.running();
    oldest = std::max(oldest, running.empty() ? newest + 1 : running.begin()->first);
  }
  for (uint32_t number = latest(newest); number >= oldest; number = latest(number - 1)) {
    const MatchRecord& record = records[number - 1];
    if (request.state() != v1::MATCH_STATE_UNSPECIFIED && request.state() != record.state) continue;
    if (listed.matches.size() == page.size) {
      listed.next = number;
      break;
    }
    listed.matches.push_back({number, record});
  }
  if (!page.walk && listed.matches.empty()) return draft;
  const int64_t anchor = page.walk ? page.walk->anchor : listed.matches.front().number;
  if (anchor == 0 || std::cmp_greater(anchor, records.size())) return ListMoved();
  listed.anchor = {static_cast<uint32_t>(anchor), records[anchor - 1]};
  draft.complete = [listed = std::move(listed), names = PresentNames(season)](
                       Store& store, v1::ListMatchesResponse& response) -> absl::Status {
    DF_RETURN_IF_ERROR(DescribeMatches(store, listed, response));
    names.WriteInto(response);
    return absl::OkStatus();
  };
  return draft;
}

absl::StatusOr<Draft<v1::GetReplayResponse>> Handle(const ReadContext& context,
                                                    const v1::GetReplayRequest& request) {
  const Season& season = context.season;
  MatchId id = {season.id(), request.match()};
  if (id.match == 0) {
    DF_ASSIGN_OR_RETURN(id.match, LastScored(season));
  }
  if (context.behind_freeze != nullptr &&
      (id.match > season.matches().size() || season.running().contains(id.match))) {
    return ResultsAreFrozen();
  }
  if (id.match > season.matches().size()) {
    return Unknown("unknown_match", "there is no match ", id.match, "; the season has had ",
                   season.matches().size());
  }
  const MatchRecord& record = season.matches()[id.match - 1];
  if (record.has_replay == 0) return NoReplay(id.match, record.state);

  Draft<v1::GetReplayResponse> draft;
  draft.response.set_match(id.match);
  draft.complete = [id,
                    offset = std::min<uint64_t>(request.offset(), limits::kHostingMessageBytes)](
                       Store& store, v1::GetReplayResponse& response) {
    absl::StatusOr<PartSlice> slice =
        store.ReadPart(id, MatchPart::kReplay, offset, limits::kReplayChunkBytes);
    if (absl::IsNotFound(slice.status())) return NoReplay(id.match, v1::MATCH_STATE_SCORED);
    if (!slice.ok()) return slice.status();
    response.set_data(std::move(slice->bytes));
    response.set_size(slice->whole_size);
    return absl::OkStatus();
  };
  return draft;
}

absl::StatusOr<WatchedLog> Handle(const ReadContext& context,
                                  const v1::WatchEventsRequest& request) {
  if (request.after_event() <= context.tip.event) {
    return WatchedLog{context.Receipt(), std::make_shared<const PresentNames>(context.season)};
  }
  if (context.behind_freeze != nullptr) return ResultsAreFrozen();
  return Refusal(absl::StatusCode::kOutOfRange, "unknown_event", "the log of season ",
                 context.season.id(), " ends at event ", context.tip.event, ", before ",
                 request.after_event(), "; if you saw that event, a restore has lost it");
}

absl::StatusOr<v1::DisqualifyInactivePlayerResponse> Handle(
    BatchContext& batch, const v1::DisqualifyInactivePlayerRequest& request) {
  // Only a ban can put a player out of a season that freezes, and bans are results.
  if (batch.Shown().behind_freeze != nullptr) return ResultsAreFrozen();
  DF_ASSIGN_OR_RETURN(const PlayerNumber player,
                      DisqualifyInactivePlayer(batch.txn, request.player()));
  v1::DisqualifyInactivePlayerResponse response;
  *response.mutable_player() = DescribePlayer(batch.season, player, batch.now);
  *response.mutable_receipt() = batch.Receipt();
  return response;
}

}  // namespace darkforest::registry
