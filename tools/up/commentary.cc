#include "tools/up/commentary.h"

#include <map>
#include <set>
#include <thread>
#include <utility>

#include "clients/cpp/match_client.h"
#include "common/base/status.h"
#include "common/wording/scores.h"

namespace darkforest {
namespace {

constexpr size_t kMatchesFollowed = 8;
constexpr uint32_t kLeadersShown = 10;

// Tells each death in one match once, whichever frames it is sent.
class DeathWatch {
 public:
  // If the match is `resumed`, the deaths in its first frame were told before a restart.
  DeathWatch(const RegistryClient& registry, uint32_t match, bool resumed, const OnNews& on_news)
      : registry_(registry), number_(match), on_news_(on_news), skips_a_frame_(resumed) {}

  // Returns when the match is over.
  void Run() {
    v1::ListMatchesRequest request;
    request.set_match(number_);
    do {
      const absl::StatusOr<v1::ListMatchesResponse> found = registry_.ListMatches(request);
      if (!found.ok() || found->matches().empty()) return;
      match_ = found->matches(0);
      TellDeaths(match_.result().seats());
      if (match_.state() != v1::MATCH_STATE_RUNNING) return;
    } while (!Watch().ok() && SleepUnlessStopped(kRetryPause, registry_.options().stop));
  }

 private:
  absl::Status Watch() {
    DF_ASSIGN_OR_RETURN(const auto host,
                        MatchClient::Connect(match_.address(), registry_.options()));
    v1::WatchRequest request;
    request.set_season(registry_.options().season);
    request.set_match(number_);
    return host.Watch(request, [this](const v1::WatchResponse& message) {
      if (message.has_frame() && std::exchange(skips_a_frame_, false)) {
        for (const v1::SeatFrame& seat : message.frame().seats()) {
          if (seat.has_death()) told_.insert(seat.death().seat());
        }
      }
      TellDeaths(message.frame().seats());
      TellDeaths(message.result().seats());
      return absl::OkStatus();
    });
  }

  void TellDeaths(const auto& seats) {
    std::multimap<uint32_t, v1::Death> by_tick;
    for (const auto& seat : seats) {
      if (seat.has_death() && told_.insert(seat.death().seat()).second) {
        by_tick.emplace(seat.death().tick(), seat.death());
      }
    }
    for (const auto& [tick, death] : by_tick) {
      v1::UpNews news;
      v1::MatchDeath& told = *news.mutable_death();
      told.set_match(number_);
      told.set_tick(tick);
      told.set_name(match_.seats(death.seat()).name());
      told.set_cause(death.cause());
      if (death.has_killer_seat()) told.set_killer(match_.seats(death.killer_seat()).name());
      on_news_(news);
    }
  }

  const RegistryClient& registry_;
  const uint32_t number_;
  const OnNews& on_news_;
  bool skips_a_frame_;
  v1::Match match_;
  std::set<uint32_t> told_;
};

class Commentator {
 public:
  Commentator(const RegistryClient& registry, v1::Ranking ranking, const OnNews& on_news)
      : registry_(registry), ranking_(ranking), on_news_(on_news) {}

  void Follow(uint32_t match, bool resumed) {
    if (running_.contains(match)) return;
    std::jthread& watch = running_[match];
    if (running_.size() > kMatchesFollowed) return;
    watch = std::jthread(
        [this, match, resumed] { DeathWatch(registry_, match, resumed, on_news_).Run(); });
  }

  void Tell(const v1::Event& event) {
    // This waits for the match's watch, so that its last deaths come before its result.
    running_.erase(event.has_match_scored() ? event.match_scored().match()
                                            : event.match_voided().match());
    v1::UpNews news;
    *news.mutable_event() = event;
    on_news_(news);
    if (event.has_match_opened()) Follow(event.match_opened().match(), /*resumed=*/false);
    if (event.has_match_scored() && running_.empty()) TellLeaders();
    if (event.has_season_ended() || event.has_banned() || event.has_unbanned() ||
        event.has_points_adjusted() || event.has_score_voided()) {
      TellOutcome();
    }
  }

 private:
  void TellOutcome() {
    const absl::StatusOr<v1::GetSeasonResponse> found = registry_.GetSeason();
    if (!found.ok() || found->season().state() != v1::SEASON_STATE_ENDED) return;
    v1::UpNews news;
    *news.mutable_outcome() = found->season();
    news.mutable_outcome()->mutable_settings()->mutable_matches()->clear_map();
    on_news_(news);
  }

  void TellLeaders() {
    v1::ListStandingsRequest request;
    request.set_ranking(ranking_);
    const auto leaders = registry_.AllStandings(request, kLeadersShown);
    if (!leaders.ok()) return;
    v1::UpNews news;
    *news.mutable_standings() = *leaders;
    on_news_(news);
  }

  const RegistryClient& registry_;
  const v1::Ranking ranking_;
  const OnNews& on_news_;
  std::map<uint32_t, std::jthread> running_;
};

}  // namespace

absl::Status Commentate(const RegistryClient& registry, uint64_t after_event,
                        const OnNews& on_news) {
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, registry.GetSeason());
  Commentator commentator(registry, RankingOfMatches(shown.season().settings()), on_news);
  v1::ListMatchesRequest running;
  running.set_state(v1::MATCH_STATE_RUNNING);
  DF_ASSIGN_OR_RETURN(const v1::ListMatchesResponse resumed, registry.AllMatches(running));
  for (const v1::Match& match : resumed.matches()) {
    commentator.Follow(match.number(), /*resumed=*/true);
  }

  v1::WatchEventsRequest request;
  request.set_after_event(after_event);
  request.set_follow(true);
  return registry.WatchEvents(request, [&](const v1::WatchEventsResponse& run) {
    for (const v1::Event& event : run.events()) commentator.Tell(event);
    return absl::OkStatus();
  });
}

}  // namespace darkforest
