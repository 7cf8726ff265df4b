#include "tools/web/match_relay.h"

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "clients/cpp/account.h"
#include "clients/cpp/match_client.h"
#include "common/base/status.h"
#include "common/game/frozen.h"
#include "tools/web/messages.h"

namespace darkforest::web {
namespace {

constexpr absl::Duration kRewatchPause = absl::Milliseconds(500);
constexpr absl::Duration kTokensStayGood = absl::Seconds(1);
// A match briefly has no host as it opens and ends, so viewers hear only of longer silences.
constexpr absl::Duration kQuietFailures = absl::Seconds(2);

class MatchRelay {
 public:
  MatchRelay(RegistryClient registry, const Topic& topic, Broadcast& broadcast)
      : registry_(std::move(registry)), topic_(topic), broadcast_(broadcast) {}

  void Run() {
    do {
      const std::optional<RegistryClient> viewer = Viewer();
      if (!viewer) continue;
      const absl::StatusOr<v1::Match> match = FindMatch(*viewer, topic_.match);
      if (absl::IsNotFound(match.status())) return;
      if (match.ok() && match->state() != v1::MATCH_STATE_RUNNING) {
        return broadcast_.Publish("ended", *match);
      }
      const absl::Status status = match.ok() ? Watch(*viewer, match->address()) : match.status();
      if (!status.ok() && absl::Now() - last_heard_ > kQuietFailures) {
        broadcast_.Publish("trouble", ForViewer(status));
      }
    } while (SleepUnlessStopped(kRewatchPause, registry_.options().stop));
  }

 private:
  // A client that sees what the topic's viewers may, unless that takes a token and none is left.
  std::optional<RegistryClient> Viewer() {
    if (!topic_.restricted()) return registry_;
    ExpelRevoked();
    const std::set<std::string> tokens = broadcast_.Tokens();
    if (tokens.empty()) return std::nullopt;
    return WithToken(registry_, topic_.season, *tokens.begin());
  }

  absl::Status Watch(const RegistryClient& viewer, const std::string& address) {
    if (address.empty()) {
      DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, viewer.GetSeason());
      if (IsFrozenFor(shown)) return ResultsAreFrozen();
      return Refusal(absl::StatusCode::kUnavailable, "no_host",
                     "the match is paused until a match service takes it");
    }
    DF_ASSIGN_OR_RETURN(const MatchClient host, MatchClient::Connect(address, viewer.options()));
    v1::WatchRequest request;
    request.set_season(topic_.season);
    request.set_match(topic_.match);
    return host.Watch(request, [this](const auto& message) { return Forward(message); });
  }

  absl::Status Forward(const v1::WatchResponse& message) {
    if (topic_.restricted() && message.has_opened() && !message.opened().board_visible()) {
      return Refusal(absl::StatusCode::kUnavailable, "new_token",
                     "the match service has yet to hear of this token");
    }
    last_heard_ = absl::Now();
    if (topic_.restricted() && last_heard_ - tokens_checked_ > kTokensStayGood) ExpelRevoked();
    if (message.has_opened()) broadcast_.Publish("opened", message.opened());
    if (message.has_frame()) broadcast_.Publish("frame", message.frame());
    if (message.has_progress()) broadcast_.Publish("progress", message.progress());
    return absl::OkStatus();
  }

  // A token that cannot be checked is treated as revoked. If it is valid, its viewers reconnect.
  void ExpelRevoked() {
    ClientOptions options = registry_.options();
    for (const std::string& token : broadcast_.Tokens()) {
      options.token = token;
      const auto reply = registry_.With(options).GetSeason();
      if (!reply.ok() || reply->caller_role() != topic_.role) broadcast_.Expel(token);
    }
    tokens_checked_ = absl::Now();
  }

  const RegistryClient registry_;
  const Topic topic_;
  Broadcast& broadcast_;
  absl::Time last_heard_ = absl::Now();
  absl::Time tokens_checked_ = absl::InfinitePast();
};

}  // namespace

absl::StatusOr<v1::Match> FindMatch(const RegistryClient& registry, uint32_t number) {
  v1::ListMatchesRequest request;
  request.set_match(number);
  request.set_page_size(1);
  DF_ASSIGN_OR_RETURN(const v1::ListMatchesResponse found, registry.ListMatches(request));
  if (number != 0 && !found.matches().empty()) return found.matches(0);
  return Refusal(absl::StatusCode::kNotFound, "unknown_match", "this season has no match ", number);
}

void RelayMatch(const RegistryClient& registry, const Topic& topic, Broadcast& broadcast) {
  MatchRelay(registry, topic, broadcast).Run();
}

}  // namespace darkforest::web
