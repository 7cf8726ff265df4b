#include "tests/simulation/world/bot.h"

#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/token.h"

namespace darkforest::simulation {
namespace {

constexpr std::array kChains = {"tu;w", "tr;w", "td;w", "tl;w", "s-1", "s0;w", "no such step"};

// A stream that has been silent for this long is given up.
constexpr absl::Duration kBotPatience = absl::Seconds(5);

}  // namespace

Bot::Bot(World& world, Network& network, const MatchServices& services, std::string name, Kind kind)
    : world_(world),
      network_(network),
      services_(services),
      process_(world.NewProcess()),
      name_(std::move(name)),
      kind_(kind) {
  v1::RegisterRequest request;
  request.set_name(name_);
  request.set_token(DrawToken(world_.random));
  UseToken(request.token());
  network_.Insist<v1::RegisterResponse>(process_, {}, request, [this](const auto& registered) {
    if (!registered.ok()) return;
    CheckInLater();
    if (world_.takes_submissions) Submit();
    if (!world_.takes_submissions || world_.Chance(400)) AwaitSeat();
  });
}

void Bot::UseToken(const std::string& token) { caller_.token_hash = HashToken(token).value(); }

void Bot::CheckInLater() {
  process_.After(world_.UpTo(absl::Seconds(6)), [this] {
    if (!world_.calm) ReadNonce();
  });
}

void Bot::ReadNonce() {
  network_.Insist<v1::GetPlayerResponse>(
      process_, caller_, v1::GetPlayerRequest(),
      [this](const auto& me) { me.ok() ? CheckIn(me->player().nonce()) : CheckInLater(); });
}

void Bot::CheckIn(uint64_t nonce) {
  v1::CheckInRequest request;
  request.set_nonce(nonce);
  request.set_entropy(AsString(world_.random.NextBytes32()));
  network_.Insist<v1::CheckInResponse>(process_, caller_, request, [this](const auto& rolled) {
    if (ReasonOf(rolled.status()) == "wrong_nonce") return ReadNonce();
    if (!absl::IsFailedPrecondition(rolled.status()) ||
        ReasonOf(rolled.status()) == "not_started") {
      CheckInLater();
    }
  });
}

// With so few bots to choose from, some are repeats and some go back to an earlier version.
void Bot::Submit() {
  v1::SubmitRequest request;
  v1::BotFile& file = *request.mutable_files()->add_files();
  file.set_path("bot.py");
  file.set_contents(absl::StrCat("plan = ", world_.random.Below(3)));
  network_.Insist<v1::SubmitResponse>(process_, caller_, request, [this](const auto& /*answer*/) {
    process_.After(world_.UpTo(absl::Seconds(15)), [this] {
      if (!world_.calm) Submit();
    });
  });
}

void Bot::AwaitSeat() {
  v1::AwaitSeatRequest request;
  request.set_after_match(after_match_);
  if (kind_ == Kind::kLikeOurClients) after_match_ = 0;
  network_.Call<v1::AwaitSeatResponse>(process_, caller_, request, [this](const auto& news) {
    if (news.ok()) return Join(news->seat());
    if (absl::IsFailedPrecondition(news.status())) return;
    process_.After(world_.UpTo(absl::Seconds(1)), [this] { AwaitSeat(); });
  });
}

void Bot::Join(const v1::Assignment& seat) {
  MatchService* const service = services_.at(seat.address()).get();
  if (service == nullptr) return process_.After(absl::Seconds(1), [this] { AwaitSeat(); });

  // Now and then it has been restarted, and so has forgotten its views.
  if (seat.seed_hash() != seat_.seed_hash() || kind_ == Kind::kPlain || world_.Chance(200)) {
    next_tick_ = 0;
  }
  seat_ = seat;
  stream_ = std::make_shared<PlayStream>(world_.timeline, caller_.token_hash);
  stream_->on_heard = [this, restored = world_.restored,
                       &host = service->process()](const v1::PlayResponse& message) {
    // A restore breaks a join that is under way, as it does any other call.
    message.has_seated() && restored != world_.restored ? stream_->HangUp() : Hear(message, host);
  };
  v1::PlayRequest request;
  request.mutable_join()->set_season(seat.season());
  request.mutable_join()->set_match(seat.match());
  request.mutable_join()->set_resend_history(true);
  request.mutable_join()->set_history_from_tick(next_tick_);
  service->process().After(world_.UpTo(absl::Milliseconds(20)),
                           [=, stream = stream_] { service->host().Play(request, stream); });
  heard_at_ = process_.Now();
  WatchStream();
}

void Bot::Hear(const v1::PlayResponse& message, Process& host) {
  heard_at_ = process_.Now();
  for (const v1::View& view : message.history().views()) See(view);
  if (message.has_died() || message.has_finished()) after_match_ = seat_.match();
  if (!message.has_view()) return;

  See(message.view());
  v1::PlayRequest request;
  request.mutable_chain()->set_tick(message.view().tick());
  request.mutable_chain()->set_text(kChains[world_.random.Below(kChains.size())]);
  // Some are late.
  host.After(world_.UpTo(absl::Milliseconds(900)),
             [request, stream = stream_] { stream->Say(request); });
}

void Bot::See(const v1::View& view) {
  world_.witness.See(seat_.seed_hash(), name_, view);
  // Only an interrupted tick comes twice.
  if (view.tick() != next_tick_ && view.tick() + 1 != next_tick_) {
    world_.witness.Object(
        "wrong_view", absl::StrCat(name_, " lacked tick ", next_tick_, " of match ", seat_.match(),
                                   " and got ", view.tick()));
  }
  next_tick_ = view.tick() + 1;
}

void Bot::WatchStream() {
  process_.After(absl::Milliseconds(500), [this] {
    const bool breaks = world_.Chance(world_.fault_rates.lost_message);
    if (stream_->open() && !breaks && process_.Now() - heard_at_ < kBotPatience) {
      return WatchStream();
    }
    stream_->HangUp();
    AwaitSeat();
  });
}

}  // namespace darkforest::simulation
