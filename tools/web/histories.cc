#include "tools/web/histories.h"

#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "tools/web/chronicle.h"

namespace darkforest::web {
namespace {

constexpr absl::Duration kChroniclesStay = absl::Hours(24);

absl::Status StillReading() {
  return Refusal(absl::StatusCode::kUnavailable, "reading_log",
                 "the season's past is still being read");
}

}  // namespace

class Histories::Reader {
 public:
  explicit Reader(RegistryClient registry) : registry_(std::move(registry)) {}

  absl::StatusOr<v1::SeasonHistory> Of(registry::PlayerNumber player, absl::Time give_up) {
    const std::unique_lock lock(mutex_, absl::ToChronoTime(give_up));
    if (!lock) return StillReading();
    DF_RETURN_IF_ERROR(CatchUp(give_up));
    DF_ASSIGN_OR_RETURN(v1::SeasonHistory history, player == registry::kNobody
                                                       ? chronicle_.OfLeaders()
                                                       : chronicle_.OfPlayer(player));
    for (v1::SeasonHistory::Line& line : *history.mutable_lines()) {
      DF_ASSIGN_OR_RETURN(*line.mutable_name(), NameOf(line.player()));
    }
    for (v1::FeedLine& decision : *history.mutable_decisions()) {
      for (v1::FeedLine::Piece& piece : *decision.mutable_pieces()) {
        if (piece.player() == 0) continue;
        DF_ASSIGN_OR_RETURN(*piece.mutable_text(), NameOf(piece.player()));
      }
    }
    return history;
  }

 private:
  absl::Status CatchUp(absl::Time give_up) {
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse reply, registry_.GetSeason());
    const v1::Receipt& head = reply.season().head();
    if (head.head() == AsView(head_)) return absl::OkStatus();
    if (head.event() <= chronicle_.season().last_event()) Forget();
    v1::WatchEventsRequest request;
    request.set_after_event(chronicle_.season().last_event());
    request.set_as_stored(true);
    return registry_.WatchEvents(request, [&](const v1::WatchEventsResponse& run) {
      DF_RETURN_IF_ERROR(Take(run));
      const bool is_behind = chronicle_.season().last_event() < head.event();
      return is_behind && absl::Now() > give_up ? StillReading() : absl::OkStatus();
    });
  }

  absl::Status Take(const v1::WatchEventsResponse& run) {
    if (run.stored().empty()) return absl::OkStatus();
    Bytes32 head = head_;
    for (const std::string& stored : run.stored()) head = NextHead(head, stored);
    // A restore has replaced events that were taken in before.
    if (AsView(head) != run.receipt().head()) {
      Forget();
      return StillReading();
    }
    v1::Event event;
    for (const std::string& stored : run.stored()) {
      if (!event.ParseFromString(stored)) event.Clear();
      DF_RETURN_IF_ERROR(chronicle_.Add(event));
      head_ = NextHead(head_, stored);
    }
    return absl::OkStatus();
  }

  void Forget() {
    chronicle_ = {};
    head_ = {};
  }

  // A renaming passes a freeze, though its event does not.
  absl::StatusOr<std::string> NameOf(uint32_t number) const {
    const registry::Season& season = chronicle_.season();
    const registry::PlayerNumber player(number);
    if (!season.frozen()) return std::string(season.roster().NameOf(player));
    v1::GetPlayerRequest request;
    request.set_player(FormatAddress(season.roster()[player].address));
    DF_ASSIGN_OR_RETURN(const v1::GetPlayerResponse reply, registry_.GetPlayer(request));
    return reply.player().name();
  }

  const RegistryClient registry_;
  std::timed_mutex mutex_;
  Chronicle chronicle_;
  // Of the log, after the chronicle's last event.
  Bytes32 head_ = {};
};

Histories::Histories(RegistryClient stranger) : stranger_(std::move(stranger)) {}

absl::StatusOr<v1::SeasonHistory> Histories::Of(uint32_t season, uint32_t player,
                                                absl::Duration patience) {
  return ReaderOf(season)->Of(registry::PlayerNumber(player), absl::Now() + patience);
}

std::shared_ptr<Histories::Reader> Histories::ReaderOf(uint32_t season) {
  const std::lock_guard lock(mutex_);
  const absl::Time now = absl::Now();
  std::erase_if(entries_,
                [now](const auto& each) { return now - each.second.last_used > kChroniclesStay; });
  Entry& entry = entries_[season];
  entry.last_used = now;
  if (!entry.reader) {
    ClientOptions options = stranger_.options();
    options.season = season;
    entry.reader = std::make_shared<Reader>(stranger_.With(std::move(options)));
  }
  return entry.reader;
}

}  // namespace darkforest::web
