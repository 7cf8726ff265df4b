#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"
#include "darkforest/v1/match_service.pb.h"

namespace darkforest {

// Whatever chooses a player's chains. Within a match it gets each tick at most once, in order,
// however often the connection breaks.
class Bot {
 public:
  virtual ~Bot() = default;

  // Forgets the last match.
  virtual absl::Status BeginMatch(const v1::Seated& seated) = 0;

  // Shows a view whose tick closed while the bot was away.
  virtual void CatchUp(const v1::View& view) = 0;

  // The chain for `view`, as text; empty does nothing.
  virtual std::string Answer(const v1::View& view) = 0;

  // The player has died of `cause`, or survived if that is unspecified. A match that is voided, or
  // that ends while the bot is away, has no such call.
  virtual void EndMatch(uint32_t /*points*/, v1::DeathCause /*cause*/) {}
};

struct BotOptions {
  // Whether to check in for the player each time that grace opens.
  bool check_in = true;
  // Whether to read views on another thread as they come, so that a slow bot gets the time that is
  // really left in `answer_within_ms`, and catches up on the ticks that it has missed.
  bool read_ahead = false;
  // Told of each seat, verdict, death, finish, roll and announcement, and of each reason to wait,
  // both as the message and in words. It may be called from two threads at once.
  std::function<void(const google::protobuf::Message& message, absl::string_view words)> on_news =
      [](const google::protobuf::Message&, absl::string_view) {};
  // Told, likewise, of a failure that the loop goes on from, once however often it repeats.
  std::function<void(const absl::Status& status)> on_trouble = [](const absl::Status&) {};
};

enum class BotEnd { kStopped, kSeasonEnded, kOut, kReplaced };

// Plays match after match as the client's player, taking the seat again after any break, until the
// client's stop is requested, the season ends, the player goes out or a newer bot takes the seat.
// Fails on what no retry would mend, such as a token that the registry does not know.
absl::StatusOr<BotEnd> RunBot(const RegistryClient& registry, Bot& bot,
                              const BotOptions& options = {});

}  // namespace darkforest
