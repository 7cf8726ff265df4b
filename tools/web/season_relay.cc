#include "tools/web/season_relay.h"

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "common/base/status.h"
#include "tools/web/feed_line.h"
#include "tools/web/messages.h"

namespace darkforest::web {
namespace {

constexpr absl::Duration kLookEvery = absl::Seconds(1);
// The overview is refreshed even without events, since players' time survived keeps growing.
constexpr int64_t kOverviewStaysGoodSeconds = 15;
constexpr uint32_t kStandingsShown = 15;
constexpr uint32_t kMatchesShown = 6;
constexpr size_t kFeedLines = 40;
constexpr uint64_t kMostEventsRead = 200;

// Whether an event is frequent bookkeeping, which would crowd the news out of the feed.
bool IsRoutine(const v1::Event& event) {
  return event.has_random_set() || event.has_check_in_queued() || event.has_secret_replaced() ||
         event.has_replays_pruned();
}

// What is known of a season for as long as the registry keeps answering.
class SeasonFollower {
 public:
  SeasonFollower(RegistryClient registry, Histories& histories, Broadcast& broadcast)
      : registry_(std::move(registry)), histories_(histories), broadcast_(broadcast) {}

  // Publishes whatever has changed.
  absl::Status Look() {
    DF_ASSIGN_OR_RETURN(v1::GetSeasonResponse reply, registry_.GetSeason());
    v1::Season& season = *reply.mutable_season();
    if (season.head().event() < shown_.head().event()) return Rewound();
    season.mutable_settings()->mutable_matches()->clear_map();
    if (IsAsShown(season) && season.now() < shown_.now() + kOverviewStaysGoodSeconds) {
      if (history_is_missing_) PublishHistory();
      return absl::OkStatus();
    }
    // A renaming passes a freeze, though its event does not.
    const bool frozen = season.frozen_at() != 0;
    const uint64_t head = season.head().event();
    DF_RETURN_IF_ERROR(frozen ? ReadEventsAgain(head) : ReadEvents(head));
    DF_ASSIGN_OR_RETURN(const v1::SeasonOverview overview, OverviewOf(season));
    broadcast_.Publish("overview", overview);
    shown_ = season;
    PublishHistory();
    return absl::OkStatus();
  }

 private:
  // The head does not tell, since it stands still in a freeze while announcements and the end do
  // not.
  bool IsAsShown(v1::Season season) const {
    season.set_now(shown_.now());
    return season.SerializeAsString() == shown_.SerializeAsString();
  }

  static absl::Status Rewound() {
    return Refusal(absl::StatusCode::kAborted, "restored", "the season was restored from a backup");
  }

  absl::Status ReadEvents(uint64_t head) {
    if (head <= last_read_) return absl::OkStatus();
    const bool following = last_read_ > 0;
    v1::WatchEventsRequest request;
    request.set_after_event(std::max(last_read_, head - std::min(head, kMostEventsRead)));
    bool renamed = false;
    DF_RETURN_IF_ERROR(registry_.WatchEvents(request, [&](const v1::WatchEventsResponse& batch) {
      for (const v1::Event& event : batch.events()) {
        if (following && event.has_restored()) return Rewound();
        last_read_ = event.number();
        renamed |= following && event.has_renamed();
        if (!IsRoutine(event)) feed_.push_front(FeedLineOf(event));
        if (feed_.size() > kFeedLines) feed_.pop_back();
      }
      return absl::OkStatus();
    }));
    return renamed ? ReadEventsAgain(head) : absl::OkStatus();
  }

  // The lines so far may hold a name that has since changed.
  absl::Status ReadEventsAgain(uint64_t head) {
    feed_.clear();
    last_read_ = 0;
    return ReadEvents(head);
  }

  absl::StatusOr<v1::SeasonOverview> OverviewOf(const v1::Season& season) const {
    v1::SeasonOverview overview;
    *overview.mutable_season() = season;
    overview.mutable_feed()->Add(feed_.begin(), feed_.end());

    v1::ListStandingsRequest table;
    table.set_page_size(kStandingsShown);
    DF_ASSIGN_OR_RETURN(*overview.mutable_standings(), registry_.ListStandings(table));
    table.set_ranking(v1::RANKING_POINTS);
    DF_ASSIGN_OR_RETURN(*overview.mutable_points(), registry_.ListStandings(table));

    v1::ListMatchesRequest latest;
    latest.set_page_size(kMatchesShown);
    DF_ASSIGN_OR_RETURN(*overview.mutable_matches(), registry_.ListMatches(latest));
    for (v1::Match& match : *overview.mutable_matches()->mutable_matches()) match.clear_result();

    if (season.frozen_at() != 0) return overview;
    v1::ListMatchesRequest running;
    running.set_state(v1::MATCH_STATE_RUNNING);
    DF_ASSIGN_OR_RETURN(const v1::ListMatchesResponse live, registry_.AllMatches(running));
    for (const v1::Match& match : live.matches()) overview.add_live_matches(match.number());
    return overview;
  }

  // A long log is read a little at each look, so that the overview stays current meanwhile.
  void PublishHistory() {
    const absl::StatusOr<v1::SeasonHistory> found = histories_.Of(shown_.id(), 0, kLookEvery);
    history_is_missing_ = !found.ok();
    v1::SeasonHistory history = found.value_or(v1::SeasonHistory());
    if (history_is_missing_) history.set_problem(ForViewer(found.status()).message());
    if (std::string bytes = history.SerializeAsString(); bytes != shown_history_) {
      shown_history_ = std::move(bytes);
      broadcast_.Publish("history", history);
    }
  }

  const RegistryClient registry_;
  Histories& histories_;
  Broadcast& broadcast_;
  v1::Season shown_;
  std::string shown_history_;
  bool history_is_missing_ = false;
  uint64_t last_read_ = 0;
  // Newest first.
  std::deque<v1::FeedLine> feed_;
};

}  // namespace

void RelaySeason(const RegistryClient& registry, Histories& histories, Broadcast& broadcast) {
  const auto wait = [&] { return SleepUnlessStopped(kLookEvery, registry.options().stop); };
  do {
    // All that is known is dropped after a failure, since the registry may return from a backup.
    SeasonFollower follower(registry, histories, broadcast);
    absl::Status status = follower.Look();
    while (status.ok() && wait()) status = follower.Look();
    if (!status.ok()) broadcast.Publish("trouble", ForViewer(status));
  } while (wait());
}

}  // namespace darkforest::web
