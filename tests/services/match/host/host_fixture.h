#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/hash.h"
#include "common/game/settings.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/match/host/host.h"
#include "tests/services/match/host/scripted_registry.h"
#include "tests/support/fake_stream.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest::host {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::SizeIs;

using Bot = FakeStream<v1::PlayRequest, v1::PlayResponse>;
using Watcher = FakeStream<v1::WatchRequest, v1::WatchResponse>;

inline constexpr absl::Duration kTick = absl::Seconds(1);
// Long enough for a claim or a join, and far shorter than a tick.
inline constexpr absl::Duration kMoment = absl::Milliseconds(20);

// In these tests a player's token is their name.
inline Bytes32 HashOf(absl::string_view token) { return Sha256({token}); }

inline void SendChain(Bot& bot, uint32_t tick, const std::string& text) {
  v1::PlayRequest request;
  request.mutable_chain()->set_tick(tick);
  request.mutable_chain()->set_text(text);
  bot.Say(request);
}

// Makes the bot answer every view from now on.
inline void AlwaysAnswer(Bot& bot, const std::string& text) {
  bot.on_heard = [&bot, text](const v1::PlayResponse& message) {
    if (message.has_view()) SendChain(bot, message.view().tick(), text);
  };
}

// What a stream has heard, such as {"seated", "view 0", "refused", "died"}.
template <typename Stream>
std::vector<std::string> Story(const Stream& stream) {
  std::vector<std::string> story;
  for (const auto& message : stream.heard) {
    const auto* field = message.GetDescriptor()->FindFieldByNumber(message.kind_case());
    std::string& line = story.emplace_back(field->name());
    if (line != "view" && line != "frame" && line != "progress") continue;
    const google::protobuf::Message& part = message.GetReflection()->GetMessage(message, field);
    const auto* tick = part.GetDescriptor()->FindFieldByName("tick");
    absl::StrAppend(&line, " ", part.GetReflection()->GetUInt32(part, tick));
  }
  return story;
}

// One host, on a fake clock and a scripted registry.
class HostFixture : public ::testing::Test {
 protected:
  using Row = ScriptedRegistry::Row;

  // Opens a match that the host then claims. `settings` is in Protobuf's text format. A player
  // whose name starts with "sub" has a submitted bot.
  Row& Open(const std::string& settings = "",
            const std::vector<std::string>& players = {"ann", "bob"},
            const std::vector<std::string>& house_bots = {}) {
    Row& row = registry_.rows.emplace_back();
    v1::ClaimedMatch& claim = row.claim;
    claim.mutable_lease()->set_season(1);
    claim.mutable_lease()->set_match(registry_.rows.size());
    claim.mutable_limits()->set_tick_cpu_ms(50);
    claim.set_seed(AsString(SeedFromNumber(7)));
    v1::MatchAccess& access = *claim.mutable_access();
    access.set_revision(1);
    access.add_watcher_token_hashes(AsString(HashOf("spectator")));
    for (const std::string& name : players) {
      claim.add_seats()->set_name(name);
      claim.mutable_seats()->rbegin()->set_player(claim.seats_size());
      access.add_seat_token_hashes(AsString(HashOf(name)));
      if (name.starts_with("sub")) claim.mutable_seats()->rbegin()->set_version(3);
      claim.add_version_hashes(name.starts_with("sub") ? "hash of " + name : "");
    }
    for (const std::string& name : house_bots) {
      claim.add_seats()->set_name(name);
      access.add_seat_token_hashes("");
    }
    *claim.mutable_settings() =
        CompleteMatchSettings(TextProto<v1::MatchSettings>(settings), claim.seats_size()).value();
    Run(kMoment);
    return row;
  }

  // The access of a match, for the test to change.
  static v1::MatchAccess& Change(Row& row) {
    v1::MatchAccess& access = *row.claim.mutable_access();
    access.set_revision(access.revision() + 1);
    return access;
  }

  // Calls Play, and lets no time pass.
  Bot& Dial(absl::string_view token, const std::string& join = "match: 1") {
    const auto& bot = bots_.emplace_back(std::make_shared<Bot>(scheduler_, HashOf(token)));
    host_->Play(TextProto<v1::PlayRequest>(absl::StrCat("join { season: 1 ", join, " }")), bot);
    return *bot;
  }

  Bot& Join(absl::string_view token, const std::string& join = "match: 1") {
    Bot& bot = Dial(token, join);
    Run(kMoment);
    return bot;
  }

  Watcher& Watch(std::optional<absl::string_view> token = std::nullopt) {
    const auto& watcher = watchers_.emplace_back(std::make_shared<Watcher>(
        scheduler_, token ? std::optional(HashOf(*token)) : std::nullopt));
    host_->Watch(TextProto<v1::WatchRequest>("season: 1 match: 1"), watcher);
    Run(kMoment);
    return *watcher;
  }

  std::unique_ptr<Host> NewHost() {
    return std::make_unique<Host>(Environment{scheduler_, registry_, monitor_}, "here:1",
                                  SeedFromNumber(++hosts_made_));
  }

  // Kills the host, lets its leases lapse and starts another.
  void Crash() {
    host_.reset();
    Run(kMoment);
    for (Row& row : registry_.rows) row.holder.clear();
    host_ = NewHost();
    Run(kMoment);
  }

  void Run(absl::Duration span) { scheduler_.RunFor(span); }

  struct : Monitor {
    void Warn(absl::string_view trouble) override { warnings.emplace_back(trouble); }
    void TookOver() override { ++takeovers; }
    void TickClosed(absl::Duration lateness) override {
      latest_close = std::max(latest_close, lateness);
    }

    void Holding(const Holdings& now) override { holdings = now; }

    Holdings holdings;
    std::vector<std::string> warnings;
    int takeovers = 0;
    absl::Duration latest_close;
  } monitor_;
  FakeScheduler scheduler_;
  ScriptedRegistry registry_{scheduler_};
  int hosts_made_ = 0;
  std::unique_ptr<Host> host_ = NewHost();
  std::vector<std::shared_ptr<Bot>> bots_;
  std::vector<std::shared_ptr<Watcher>> watchers_;
};

}  // namespace darkforest::host
