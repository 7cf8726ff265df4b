#include "tools/program_sim/private_season.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cpp/account.h"
#include "common/base/status.h"
#include "common/game/token.h"
#include "common/rpc/log.h"
#include "common/system/entropy.h"

namespace darkforest {
namespace {

v1::CreateSeasonRequest TrialSeason(const v1::MatchSettings& settings) {
  v1::CreateSeasonRequest request;
  v1::SeasonSettings& season = *request.mutable_settings();
  season.set_name("Trial");
  season.set_start(absl::ToUnixSeconds(absl::Now()));
  season.set_mode(v1::MODE_ARENA_ONLY);
  season.set_registration(v1::REGISTRATION_OPEN);

  v1::MatchSettings& matches = *season.mutable_matches() = settings;
  matches.set_enabled(true);
  matches.set_lockstep(true);
  // The simulation does the seating, and these suit any map.
  matches.set_min_players(1);
  matches.set_max_seats(1);
  matches.clear_fill_to();
  matches.clear_seating();
  return request;
}

}  // namespace

absl::StatusOr<std::unique_ptr<PrivateSeason>> PrivateSeason::Start(
    const v1::MatchSettings& settings) {
  SetUpLog(LogFormat::kText, LogLevel::kError);
  auto season = std::make_unique<PrivateSeason>();
  Random entropy(SystemSeed());
  const RegistryServerOptions options = {
      .listen = {.listen = "127.0.0.1:0"},
      .local_port = true,
      .database = ":memory:",
      .admin_token = DrawToken(entropy),
      .host_token = DrawToken(entropy),
      .serve_seats = [&](RpcServer& server) { season->ServeSeats(server); }};
  DF_ASSIGN_OR_RETURN(season->registry_, RegistryServer::Start(options));
  const std::string address = season->registry_->address();
  DF_ASSIGN_OR_RETURN(const RegistryClient admin,
                      RegistryClient::Connect(
                          address, {.token = options.admin_token,
                                    .shortcuts = {{address, season->registry_->local_address()}}}));
  DF_ASSIGN_OR_RETURN(const auto created, admin.CreateSeason(TrialSeason(settings)));
  season->admin_.emplace(WithToken(admin, created.season().id(), options.admin_token));
  return season;
}

void PrivateSeason::ServeSeats(RpcServer& server) {
  loop_ = &server.loop();
  server.OnStream<v1::AwaitSeatRequest>(
      v1::ROLE_PLAYER, [this](const v1::AwaitSeatRequest&, std::shared_ptr<Stream> stream) {
        if (RemoteSeat* seat = SeatOf(*stream)) seat->AwaitSeat(std::move(stream));
      });
  server.OnStream<v1::PlayRequest>(
      v1::ROLE_PLAYER, [this](const v1::PlayRequest& first, std::shared_ptr<Stream> stream) {
        if (!first.has_join()) {
          return stream->Finish(Refusal(absl::StatusCode::kInvalidArgument, "join_first",
                                        "the first message of Play must be a join"));
        }
        if (RemoteSeat* seat = SeatOf(*stream)) seat->Play(first.join(), std::move(stream));
      });
}

RemoteSeat* PrivateSeason::SeatOf(Stream& stream) {
  const auto found = seats_.find(stream.caller().token_hash.value_or(Bytes32()));
  if (found != seats_.end()) return &found->second;
  stream.Finish(Refusal(absl::StatusCode::kUnauthenticated, "unknown_token",
                        "under `darkforest sim`, play with the token in DARKFOREST_TOKEN"));
  return nullptr;
}

absl::StatusOr<PrivateSeason::Player> PrivateSeason::Join(RemoteSeat::Done done) {
  v1::RegisterRequest request;
  request.set_name(absl::StrCat("program-", ++players_));
  DF_ASSIGN_OR_RETURN(const v1::RegisterResponse joined, admin_->Register(request));
  Player player = {.variables = {"DARKFOREST_REGISTRY=" + registry_->address(),
                                 absl::StrCat("DARKFOREST_SEASON=", admin_->options().season),
                                 "DARKFOREST_TOKEN=" + joined.token()}};
  DF_ASSIGN_OR_RETURN(player.token_hash, HashToken(joined.token()));
  loop_->PostAndWait([&] {
    player.seat = &seats_.try_emplace(player.token_hash, *loop_, std::move(done)).first->second;
  });
  return player;
}

void PrivateSeason::Leave(const Player& player) {
  loop_->PostAndWait([&] { seats_.erase(player.token_hash); });
}

v1::Assignment PrivateSeason::Assignment() const {
  v1::Assignment assignment;
  assignment.set_season(admin_->options().season);
  assignment.set_address(registry_->address());
  return assignment;
}

}  // namespace darkforest
