#pragma once

#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "clients/cpp/bot_loop.h"
#include "services/match/engine/match_rules.h"
#include "tools/play/keys.h"
#include "tools/play/terminal.h"

namespace darkforest::play {

// A person at the terminal, in a bot's place.
class KeyboardPlayer : public Bot {
 public:
  // Quitting requests `stop`. With `json`, each view is printed as a line of JSON and not drawn.
  KeyboardPlayer(std::stop_source stop, bool json)
      : stop_(std::move(stop)), json_(json), terminal_(/*full_screen=*/!json) {}

  absl::Status BeginMatch(const v1::Seated& seated) override;
  void CatchUp(const v1::View& /*view*/) override {}

  // Waits for a key: for most of the time that the view allows, or for ever if it sets none.
  std::string Answer(const v1::View& view) override;

  // Shows a line of news under the board, below the one before it. Any thread may call.
  void Tell(absl::string_view news);

  bool stopped() const { return stop_.stop_requested(); }

 private:
  void ShowView(const v1::View& view);
  void Redraw() const;

  const std::stop_source stop_;
  const bool json_;
  const Terminal terminal_;
  Keys keys_;
  std::optional<MatchRules> rules_;

  std::mutex mutex_;
  std::string board_ = "Waiting for a seat. Ctrl-C leaves.\n";
  std::string older_news_;
  std::string news_;
};

}  // namespace darkforest::play
