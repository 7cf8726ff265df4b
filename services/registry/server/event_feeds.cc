#include "services/registry/server/event_feeds.h"

#include <string>
#include <utility>

#include "common/base/status.h"
#include "services/registry/log/event_reader.h"

namespace darkforest::registry {

void EventFeeds::Add(const v1::WatchEventsRequest& request, const WatchedLog& log,
                     std::shared_ptr<Stream> stream) {
  if (!stream->open()) return;
  const auto watcher = std::make_shared<Watcher>(Watcher{.stream = std::move(stream),
                                                         .season = log.head.season(),
                                                         .after_event = request.after_event(),
                                                         .as_stored = request.as_stored(),
                                                         .names = log.names});
  if (!request.follow()) watcher->until_event = log.head.event();
  feeds_[watcher->season].watchers.insert(watcher);
  const std::weak_ptr<Watcher> weak = watcher;
  watcher->stream->OnDrained([this, weak] { Advance(weak.lock()); });
  watcher->stream->OnClosed([this, weak] {
    const WatcherPtr closed = weak.lock();
    feeds_[closed->season].watchers.erase(closed);
  });
  Advance(watcher);
}

void EventFeeds::LogGrew(uint32_t season, const LogReach& reach) {
  Feed& feed = feeds_[season];
  feed.reach = reach;
  // Advancing can end a watcher, and so change the set.
  for (const WatcherPtr& watcher : std::vector(feed.watchers.begin(), feed.watchers.end())) {
    Advance(watcher);
  }
}

void EventFeeds::LogRewound(uint32_t season) {
  for (const WatcherPtr& watcher : std::exchange(feeds_[season], {}).watchers) {
    watcher->stream->Finish(Refusal(
        absl::StatusCode::kDataLoss, "log_rewound",
        "the database went back, and events that you saw may be gone; watch from the start"));
  }
}

absl::StatusOr<EventFeeds::Chunk> EventFeeds::ReadChunk(Store& store, const Place& place,
                                                        const LogTip& until,
                                                        const PresentNames& names) {
  const auto [season, after_event, as_stored, for_admin, names_version] = place;
  DF_ASSIGN_OR_RETURN(v1::WatchEventsResponse response,
                      EventReader(store, season).EventsAfter(after_event, as_stored, until));
  for (v1::Event& event : *response.mutable_events()) names.WriteIntoEvent(event);
  return Chunk{std::make_shared<const std::string>(response.SerializeAsString()),
               response.receipt().event()};
}

void EventFeeds::Advance(const WatcherPtr& watcher) {
  if (watcher->until_event && watcher->after_event >= *watcher->until_event) {
    return End(watcher, absl::OkStatus());
  }
  const bool for_admin = watcher->stream->caller().role == v1::ROLE_ADMIN;
  const LogReach& reach = feeds_[watcher->season].reach;
  // The store may be ahead of this replica, and hold a freeze that it has yet to hear of.
  const LogTip until = for_admin ? reach.whole : reach.shown;
  if (watcher->reading || watcher->stream->unsent() > 0 || watcher->after_event >= until.event) {
    return;
  }
  watcher->reading = true;
  const Place place = {watcher->season, watcher->after_event, watcher->as_stored, for_admin,
                       watcher->names->version()};
  std::vector<WatcherPtr>& readers = reads_[place];
  readers.push_back(watcher);
  if (readers.size() > 1) return;
  const absl::Status queued =
      background_reader_([this, place, until, names = watcher->names](Store& store) {
        loop_.Post([this, place, chunk = ReadChunk(store, place, until, *names)] {
          Deliver(place, chunk);
        });
      });
  if (!queued.ok()) Deliver(place, queued);
}

void EventFeeds::Deliver(const Place& place, const absl::StatusOr<Chunk>& chunk) {
  const std::vector<WatcherPtr> readers = std::move(reads_.extract(place).mapped());
  for (const WatcherPtr& watcher : readers) {
    if (!watcher->stream->open()) continue;
    if (!chunk.ok()) {
      End(watcher, chunk.status());
      continue;
    }
    watcher->reading = false;
    watcher->after_event = chunk->last_event;
    watcher->stream->Write(chunk->message);
    Advance(watcher);
  }
}

void EventFeeds::End(const WatcherPtr& watcher, const absl::Status& status) {
  watcher->stream->Finish(status);
  feeds_[watcher->season].watchers.erase(watcher);
}

}  // namespace darkforest::registry
