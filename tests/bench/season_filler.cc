#include "tests/bench/season_filler.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/random.h"
#include "common/game/token.h"
#include "services/registry/calls/calls.h"
#include "tests/bench/bench.h"

namespace darkforest::bench {
namespace {

// About what a busy registry has.
constexpr uint32_t kCallsPerBatch = 1000;

constexpr auto kMustSucceed = [](const auto& response) { Must(response.status()); };

}  // namespace

std::string TokenOf(uint32_t player) { return ToHex(AsView(SeedFromNumber(player))); }

SeasonFiller::SeasonFiller(const std::string& location, uint64_t snapshot_events,
                           absl::Duration ahead)
    : database_(
          Must(registry::Database::Open(location, {[ahead] { return absl::Now() + ahead; }}))),
      store_(database_->Connect()),
      dispatcher_(*store_, silent_, {.snapshot_events = snapshot_events}) {
  Must(dispatcher_.Refresh());
}

void SeasonFiller::CreateSeason(uint32_t players) {
  dispatcher_.Submit(OpenSeason(), kMustSucceed);
  for (uint32_t player = 0; player < players; ++player) {
    v1::RegisterRequest request;
    request.set_name(absl::StrCat("player ", player));
    request.set_token(TokenOf(player));
    dispatcher_.Submit(registry::MakeCall({}, request, kMustSucceed));
    if (player % kCallsPerBatch == 0) dispatcher_.Work();
  }
  dispatcher_.Work();
}

void SeasonFiller::AddEndedSeason() {
  CreateSeason(/*players=*/0);
  dispatcher_.Submit(registry::MakeCall({}, v1::EndSeasonRequest(),
                                        registry::Done<v1::EndSeasonResponse>(kMustSucceed)));
  dispatcher_.Work();
}

void SeasonFiller::CheckIn(uint32_t first, uint32_t end, uint64_t nonce) {
  v1::CheckInRequest request;
  request.set_nonce(nonce);
  for (uint32_t player = first; player < end; ++player) {
    request.set_entropy(AsString(SeedFromNumber(nonce << 32 | player)));
    dispatcher_.Submit(registry::MakeCall({.token_hash = Must(HashToken(TokenOf(player)))}, request,
                                          kMustSucceed));
    if (player % kCallsPerBatch == 0) dispatcher_.Work();
  }
  dispatcher_.Work();
}

void SeasonFiller::FinishSnapshot() {
  while (Must(store_->ReadSnapshot(1)).empty()) dispatcher_.Poll();
}

uint32_t SeasonFiller::Heartbeat() {
  uint32_t lapses = 0;
  dispatcher_.Submit(v1::HeartbeatRequest(),
                     [&](const auto& beat) { lapses = Must(beat).seasons(0).lapses(); });
  dispatcher_.Work();
  return lapses;
}

}  // namespace darkforest::bench
