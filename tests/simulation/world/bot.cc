#include "tests/simulation/world/bot.h"

#include <array>
#include <utility>

#include "common/core/status.h"
#include "common/core/token.h"

namespace darkforest::simulation {
namespace {

constexpr std::array kChains = {"tu;w", "tr;w", "td;w", "tl;w", "s-1", "s0;w", "no such step"};

// A stream that has been silent for this long is given up.
constexpr absl::Duration kBotPatience = absl::Seconds(5);

}  // namespace

Bot::Bot(World& world, Network& network, const MatchServices& services, std::string name)
    : world_(world),
      network_(network),
      services_(services),
      process_(world.NewProcess()),
      name_(std::move(name)) {
  v1::RegisterRequest request;
  request.set_name(name_);
  request.set_token(DrawToken(world_.random));
  UseToken(request.token());
  network_.Insist<v1::RegisterResponse>(process_, {}, request, [this](const auto& registered) {
    if (!registered.ok()) return;
    CheckInLater();
    AwaitSeat();
  });
}

void Bot::UseToken(const std::string& token) { caller_.token_hash = HashToken(token).value(); }

void Bot::CheckInLater() {
  process_.After(world_.UpTo(absl::Seconds(6)), [this] {
    if (world_.calm) return;
    network_.Insist<v1::GetPlayerResponse>(
        process_, caller_, v1::GetPlayerRequest(),
        [this](const auto& me) { me.ok() ? CheckIn(me->player().nonce()) : CheckInLater(); });
  });
}

void Bot::CheckIn(uint64_t nonce) {
  v1::CheckInRequest request;
  request.set_nonce(nonce);
  request.set_entropy(AsString(world_.random.NextBytes32()));
  network_.Insist<v1::CheckInResponse>(process_, caller_, request, [this](const auto& rolled) {
    if (!absl::IsFailedPrecondition(rolled.status()) ||
        ReasonOf(rolled.status()) == "not_started") {
      CheckInLater();
    }
  });
}

void Bot::AwaitSeat() {
  v1::AwaitSeatRequest request;
  request.set_after_match(last_match_played_);
  network_.Insist<v1::AwaitSeatResponse>(process_, caller_, request, [this](const auto& news) {
    if (news.ok()) return Join(news->seat());
    if (absl::IsUnauthenticated(news.status())) {
      process_.After(absl::Seconds(1), [this] { AwaitSeat(); });
    }
  });
}

void Bot::Join(const v1::Assignment& seat) {
  MatchService* const service = services_.at(seat.address()).get();
  if (service == nullptr) return process_.After(absl::Seconds(1), [this] { AwaitSeat(); });

  stream_ = std::make_shared<PlayStream>(world_.timeline, caller_.token_hash);
  stream_->on_heard = [this, match = seat.match(), &host = service->process()](
                          const v1::PlayResponse& message) { Hear(message, match, host); };
  v1::PlayRequest request;
  request.mutable_join()->set_season(seat.season());
  request.mutable_join()->set_match(seat.match());
  request.mutable_join()->set_resend_history(world_.Chance(200));
  service->process().After(world_.UpTo(absl::Milliseconds(20)),
                           [=, stream = stream_] { service->host().Play(request, stream); });
  heard_at_ = process_.Now();
  WatchStream();
}

void Bot::Hear(const v1::PlayResponse& message, uint32_t match, Process& host) {
  heard_at_ = process_.Now();
  for (const v1::View& view : message.history().views()) world_.witness.See(match, name_, view);
  if (message.has_died() || message.has_finished()) last_match_played_ = match;
  if (!message.has_view()) return;

  world_.witness.See(match, name_, message.view());
  v1::PlayRequest request;
  request.mutable_chain()->set_tick(message.view().tick());
  request.mutable_chain()->set_text(kChains[world_.random.Below(kChains.size())]);
  // Some are late.
  host.After(world_.UpTo(absl::Milliseconds(900)),
             [request, stream = stream_] { stream->Say(request); });
}

void Bot::WatchStream() {
  process_.After(absl::Milliseconds(500), [this] {
    const bool breaks = world_.Chance(world_.weather.lost_message);
    if (stream_->open() && !breaks && process_.Now() - heard_at_ < kBotPatience) {
      return WatchStream();
    }
    stream_->HangUp();
    AwaitSeat();
  });
}

}  // namespace darkforest::simulation
