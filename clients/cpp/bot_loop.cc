#include "clients/cpp/bot_loop.h"

#include <algorithm>
#include <cstdint>
#include <stop_token>
#include <thread>

#include "clients/cpp/check_in.h"
#include "clients/cpp/match_client.h"
#include "clients/cpp/read_ahead.h"
#include "clients/cpp/seat_player.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/wording/wording.h"

namespace darkforest {
namespace {

// How soon to look at the season again, for announcements and because a deadline can move or this
// machine be suspended. Up to 3,000 bots together look at most 100 times a second.
absl::Duration LongestNap(const v1::Season& season) {
  return absl::Seconds(std::clamp(season.players() / 100.0, 5.0, 30.0));
}

// Tells the season's announcements that are later than event `told`, and moves that on.
void TellAnnouncements(const v1::Season& season, uint64_t& told, const BotOptions& options) {
  for (const v1::Event& event : season.announcements()) {
    if (event.number() > told) options.on_news(event, DescribeEvent(event));
  }
  // After a restore this goes back, since the numbers do.
  told = season.announcements().empty() ? 0 : season.announcements().rbegin()->number();
}

// Reports each run of failures once, and pauses after each.
class Backoff {
 public:
  Backoff(const RegistryClient& registry, const BotOptions& options)
      : stop_(registry.options().stop), options_(options) {}

  void After(const absl::Status& status) {
    if (status.code() != reported_ && !stop_.stop_requested()) options_.on_trouble(status);
    reported_ = status.code();
    SleepUnlessStopped(kRetryPause, stop_);
  }

  void Reset() { reported_ = absl::StatusCode::kOk; }

 private:
  std::stop_token stop_;
  const BotOptions& options_;
  absl::StatusCode reported_ = absl::StatusCode::kOk;
};

absl::StatusOr<BotEnd> KeepCheckingIn(const RegistryClient& registry, const BotOptions& options) {
  const std::stop_token& stop = registry.options().stop;
  Backoff backoff(registry, options);
  uint64_t told = 0;
  while (!stop.stop_requested()) {
    const absl::StatusOr<Situation> now = Situation::Fetch(registry);
    if (now.ok()) TellAnnouncements(now->season, told, options);
    if (!now.ok()) {
      if (IsFinalRefusal(now.status())) return now.status();
      backoff.After(now.status());
    } else if (now->season.state() == v1::SEASON_STATE_ENDED) {
      return BotEnd::kSeasonEnded;
    } else if (!now->player.active() && now->season.settings().mode() != v1::MODE_ARENA_ONLY) {
      // In the arena an unban can bring a player back, so only AwaitSeat says that they are out.
      return BotEnd::kOut;
    } else if (!options.check_in || !now->MustCheckIn()) {
      SleepUnlessStopped(LongestNap(now->season), stop);
    } else if (now->UntilCheckIn() > absl::ZeroDuration()) {
      SleepUnlessStopped(std::min(now->UntilCheckIn(), LongestNap(now->season)), stop);
    } else if (const auto rolled = CheckInAndVerify(registry, *now); rolled.ok()) {
      backoff.Reset();
      options.on_news(*rolled, DescribeCheckIn(rolled->check_in(), rolled->time()));
    } else {
      backoff.After(rolled.status());
    }
  }
  return BotEnd::kStopped;
}

// Returns the refusal that ends the loop.
absl::Status KeepPlaying(const RegistryClient& registry, Bot& bot, const BotOptions& options) {
  Backoff backoff(registry, options);
  v1::AwaitSeatRequest request;
  SeatPlayer player(bot, options);
  std::string awaited;
  const auto on_waiting = [&](const v1::Waiting& waiting) {
    if (waiting.reason() != awaited) options.on_news(waiting, Printable(waiting.reason()));
    awaited = waiting.reason();
  };
  while (!registry.options().stop.stop_requested()) {
    const absl::StatusOr<v1::Assignment> seat = registry.AwaitSeat(request, on_waiting);
    // Any failure may hide a restore, after which the number of a finished match means another.
    request.clear_after_match();
    if (!seat.ok()) {
      if (IsFinalRefusal(seat.status())) return seat.status();
      backoff.After(seat.status());
      continue;
    }
    DF_ASSIGN_OR_RETURN(const auto host, MatchClient::Connect(seat->address(), registry.options()));
    const absl::Status status =
        player.Play(*seat, *(options.read_ahead ? ReadAhead(host.Play()) : host.Play()));
    if (player.done()) {
      request.set_after_match(seat->match());
      backoff.Reset();
    } else if (ReasonOf(status) == "replaced") {
      return status;
    } else {
      backoff.After(status);
    }
  }
  return absl::CancelledError();
}

}  // namespace

absl::StatusOr<BotEnd> RunBot(const RegistryClient& registry, Bot& bot, const BotOptions& options) {
  // A wrong address or token fails here, at once; later failures are waited out.
  DF_ASSIGN_OR_RETURN(const v1::GetPlayerResponse me, registry.GetPlayer());

  const std::stop_source finished;
  const std::stop_callback forward(registry.options().stop, [&] { finished.request_stop(); });
  ClientOptions own = registry.options();
  own.season = me.season();
  own.stop = finished.get_token();
  const RegistryClient client = registry.With(own);

  absl::StatusOr<BotEnd> check_ins_end;
  std::thread check_ins([&] {
    check_ins_end = KeepCheckingIn(client, options);
    if (!check_ins_end.ok()) finished.request_stop();
  });
  absl::Status refusal = KeepPlaying(client, bot, options);
  const absl::string_view reason = ReasonOf(refusal);
  if (reason != "no_matches") finished.request_stop();
  check_ins.join();

  if (registry.options().stop.stop_requested()) return BotEnd::kStopped;
  if (reason == "no_matches" || !check_ins_end.ok()) return check_ins_end;
  if (reason == "ended") return BotEnd::kSeasonEnded;
  if (reason == "not_active") return BotEnd::kOut;
  if (reason == "replaced") return BotEnd::kReplaced;
  return refusal;
}

}  // namespace darkforest
