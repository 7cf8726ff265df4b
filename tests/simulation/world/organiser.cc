#include "tests/simulation/world/organiser.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/game/token.h"
#include "tests/support/text_proto.h"

namespace darkforest::simulation {
namespace {

v1::SeasonSettings DrawSettings(World& world, absl::Time clock) {
  static const auto* const tiny = new v1::SeasonSettings(TextProto<v1::SeasonSettings>(R"pb(
    name: "Simulated"
    registration: REGISTRATION_OPEN
    check_in {
      interval_seconds: 12
      grace_seconds: 10
      early_cap_seconds: 15
      outcome_unit_seconds: 1
      outcome_range: 3
    }
    matches {
      map: "TTTTTT\nTGGGGT\nTGGGGT\nTGGGGT\nTGGGGT\nTTTTTT"
      tick_ms: 800
      max_seats: 3
      player { hp: 20 }
      items {
        flag { count: 6 }
        usp { count: 2 }
        ak47 { count: 0 }
        awp { count: 0 }
        droplet { count: 0 }
        armor { count: 0 }
        medkit { count: 0 }
        foil { percent: 0 }
      }
    })pb"));
  v1::SeasonSettings settings = *tiny;
  settings.mutable_check_in()->set_outage_after_seconds(absl::ToInt64Seconds(kOutageAfter));
  settings.set_mode(static_cast<v1::Mode>(1 + world.random.Below(3)));
  settings.set_start(absl::ToUnixSeconds(clock) +
                     (settings.mode() == v1::MODE_LAST_STANDING ? 4 : 1));
  if (settings.mode() == v1::MODE_ARENA_ONLY) {
    settings.set_end(settings.start() + (world.has_restore ? 50 : 20));
  } else {
    settings.mutable_check_in()->set_sequencer(world.Chance(300));
    settings.mutable_check_in()->set_outage_credit(world.Chance(800));
  }
  v1::MatchSettings& matches = *settings.mutable_matches();
  matches.set_ticks(1 + world.random.Below(8));
  matches.set_lockstep(world.Chance(300));
  matches.set_order(world.Chance(500) ? v1::ORDER_ARRIVAL : v1::ORDER_SHUFFLED);
  matches.set_fill_to(world.Chance(300) ? 3 : 0);
  matches.set_round_break_ms(world.Chance(300) ? 0 : 2000);
  if (world.takes_submissions) {
    settings.set_bots(world.Chance(700) ? v1::BOTS_EITHER : v1::BOTS_SUBMITTED);
    matches.clear_order();
  }
  return settings;
}

}  // namespace

Organiser::Organiser(World& world, Network& network, const MatchServices& services,
                     const MemoryDatabase& database)
    : world_(world), network_(network), services_(services), process_(world.NewProcess()) {
  Create(database);
}

void Organiser::Create(const MemoryDatabase& database) {
  v1::CreateSeasonRequest request;
  request.set_request_id("creation");
  *request.mutable_settings() = DrawSettings(world_, database.Now());
  if (std::exchange(world_.creates_late, false)) {
    request.mutable_settings()->set_start(request.settings().start() - 60);
    request.mutable_settings()->set_end(request.settings().start() + 20);
  }
  network_.Insist<v1::CreateSeasonResponse>(process_, {}, request, [&](const auto& created) {
    // Its start or end may have passed before the request got through.
    if (absl::IsInvalidArgument(created.status())) {
      ++world_.witness.tally["late creations"];
      return Create(database);
    }
    if (!created.ok()) return world_.witness.Object("no_season", created.status().message());
    for (const std::string name : {"ann", "bob", "cat", "dan"}) {
      bots_.emplace_back(world_, network_, services_, name,
                         name == "bob" ? Bot::Kind::kPlain : Bot::Kind::kLikeOurClients);
    }
    Beat();
  });
}

void Organiser::Beat() {
  process_.After(world_.UpTo(absl::Seconds(3)), [this] {
    network_.Insist<v1::HeartbeatResponse>(
        process_, {}, v1::HeartbeatRequest(), [this](const auto& beat) {
          if (!beat.ok() || beat->seasons_size() != 1) {
            return world_.witness.Object("no_season", "a heartbeat did not find exactly one");
          }
          const v1::Season& season = beat->seasons(0).season();
          if (season.state() == v1::SEASON_STATE_ENDED) return LookForLastMatch();
          finished_ = false;
          Tend(season);
          Beat();
        });
  });
}

void Organiser::Tend(const v1::Season& season) {
  if (season.settings().check_in().sequencer()) {
    v1::SetRandomRequest request;
    request.mutable_random()->set_value(AsString(world_.random.NextBytes32()));
    request.mutable_random()->set_round(++requests_);
    request.mutable_random()->set_published_at_ms(season.now() * 1000);
    Order<v1::SetRandomResponse>(request);
  }
  if (!world_.calm) {
    Meddle(season);
  } else if (season.settings().mode() == v1::MODE_FOREVER) {
    Order<v1::EndSeasonResponse>(v1::EndSeasonRequest());
  }
}

void Organiser::Meddle(const v1::Season& season) {
  if (world_.Chance(300)) {
    v1::FundTreasuryRequest request;
    request.set_amount(1);
    request.set_request_id(absl::StrCat("funding ", ++requests_));
    Order<v1::FundTreasuryResponse>(request);
  } else if (world_.Chance(50)) {
    v1::VoidMatchRequest request;
    request.set_match(season.matches());
    request.set_reason("a whim");
    Order<v1::VoidMatchResponse>(request);
  } else if (world_.Chance(50)) {
    v1::BanPlayerRequest request;
    request.set_player(bots_.front().name());
    request.set_reason("a whim");
    Order<v1::BanPlayerResponse>(request);
  } else if (world_.Chance(100)) {
    v1::AdjustPointsRequest request;
    request.set_player(bots_.back().name());
    request.set_points(-3);
    request.set_request_id(absl::StrCat("adjustment ", ++requests_));
    Order<v1::AdjustPointsResponse>(request);
  } else if (world_.Chance(100) && !std::exchange(has_reset_a_token_, true)) {
    v1::ResetTokenRequest request;
    request.set_player(bots_.back().name());
    request.set_token(DrawToken(world_.random));
    network_.Insist<v1::ResetTokenResponse>(process_, {}, request,
                                            [this, token = request.token()](const auto& reset) {
                                              if (reset.ok()) bots_.back().UseToken(token);
                                            });
  }
}

// The heartbeats go on even so, since a restore can undo the end.
void Organiser::LookForLastMatch() {
  v1::ListMatchesRequest request;
  request.set_state(v1::MATCH_STATE_RUNNING);
  network_.Insist<v1::ListMatchesResponse>(process_, {}, request, [this](const auto& running) {
    finished_ = running.ok() && running->matches().empty();
    Beat();
  });
}

}  // namespace darkforest::simulation
