#include "tools/web/player_routes.h"

#include <cstdint>
#include <string>
#include <utility>

#include "clients/cpp/check_in.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/settings.h"
#include "tools/bot_files/bot_files.h"
#include "tools/web/as_viewer.h"
#include "tools/web/messages.h"

namespace darkforest::web {
namespace {

constexpr uint32_t kRollsShown = 20;

Answer GetPlayer(const RegistryClient& registry, const Call& call) {
  v1::GetPlayerRequest request;
  request.set_player(QueryText(call.request(), "player"));
  request.set_check_ins(kRollsShown);
  return AsResponse(registry.GetPlayer(request));
}

Answer Register(const RegistryClient& registry, const Call& call) {
  v1::RegisterRequest request;
  DF_RETURN_IF_ERROR(ReadBody(call.request(), request));
  request.set_season(call.season);
  return AsResponse(registry.Register(request));
}

Answer CheckIn(const RegistryClient& registry, const Call& call) {
  v1::WebCheckIn given;
  DF_RETURN_IF_ERROR(ReadBody(call.request(), given));
  v1::CheckInRequest request;
  request.set_nonce(given.nonce());
  request.set_entropy(given.entropy());
  v1::Player before;
  before.set_address(given.address());
  before.set_commitment(given.commitment());

  v1::CheckedRoll roll;
  DF_ASSIGN_OR_RETURN(*roll.mutable_response(), registry.CheckIn(request));
  const auto verify = [&](const v1::CheckInSettings& rules) {
    v1::SeasonSettings settings;
    *settings.mutable_check_in() = rules;
    return VerifyCheckIn(request, roll.response().check_in(), before, settings);
  };
  // The settings may have changed since a roll whose reply was lost, or just before this one. So it
  // is sound under those that the page held, if they can make a roll at all, or under today's.
  const v1::CheckInSettings& held = given.settings();
  if (held.precision() == 0 || held.outcome_range() == 0 || !verify(held).ok()) {
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse reply, registry.GetSeason());
    const absl::Status verdict = verify(reply.season().settings().check_in());
    roll.set_fault(std::string(SentenceOf(verdict)));
  }
  return JsonResponse(ToJson(roll));
}

Answer Upload(const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse reply, registry.GetSeason());
  if (reply.caller_role() != v1::ROLE_PLAYER) {
    return Refusal(absl::StatusCode::kUnauthenticated, "unknown_token",
                   "only a player of this season can submit a bot; sign in first");
  }
  DF_ASSIGN_OR_RETURN(GatheredBot bot,
                      UnpackBot(QueryText(call.request(), "name"), call.request().body,
                                LimitsOnBots(reply.season().settings()).upload_bytes()));
  v1::SubmitRequest request;
  *request.mutable_files() = std::move(bot.files);
  v1::WebSubmitted submitted;
  DF_ASSIGN_OR_RETURN(*submitted.mutable_response(), registry.Submit(std::move(request)));
  for (const std::string& path : bot.left_out) submitted.add_left_out(Printable(path));
  return JsonResponse(ToJson(submitted));
}

Answer Submit(const RegistryClient& registry, const Call& call) {
  v1::SubmitRequest request;
  DF_RETURN_IF_ERROR(ReadBody(call.request(), request));
  request.set_season(call.season);
  v1::WebSubmitted submitted;
  DF_ASSIGN_OR_RETURN(*submitted.mutable_response(), registry.Submit(std::move(request)));
  return JsonResponse(ToJson(submitted));
}

Answer ListVersions(const RegistryClient& registry, const Call& call) {
  v1::ListVersionsRequest request;
  request.set_player(QueryText(call.request(), "player"));
  return AsResponse(registry.ListVersions(request));
}

Answer GetVersion(const RegistryClient& registry, const Call& call) {
  DF_ASSIGN_OR_RETURN(const uint32_t number, QueryNumber(call.request(), "number"));
  v1::GetVersionRequest request;
  request.set_version(number);
  return AsResponse(registry.GetVersion(request));
}

Answer GetBotLog(const RegistryClient& registry, const Call& call) {
  v1::GetBotLogRequest request;
  request.set_match(call.match);
  return AsResponse(registry.GetBotLog(request));
}

Answer ListLanguages(const RegistryClient& registry, const Call&) {
  return AsResponse(registry.ListLanguages());
}

}  // namespace

void AddPlayerRoutes(std::vector<Route>& routes, const RegistryClient& registry) {
  const std::string season = "GET /api/seasons/{season}";
  const std::string post = "POST /api/seasons/{season}";
  routes.insert(routes.end(),
                {{season + "/player", Lane::kReads, AsViewer(registry, GetPlayer)},
                 {season + "/versions", Lane::kReads, AsViewer(registry, ListVersions)},
                 {season + "/version", Lane::kReads, AsViewer(registry, GetVersion)},
                 {season + "/matches/{match}/log", Lane::kReads, AsViewer(registry, GetBotLog)},
                 {"GET /api/languages", Lane::kReads, AsViewer(registry, ListLanguages)},
                 {post + "/register", Lane::kWrites, AsViewer(registry, Register)},
                 {post + "/check-in", Lane::kWrites, AsViewer(registry, CheckIn)},
                 {post + "/submit", Lane::kWrites, AsViewer(registry, Submit)},
                 {post + "/upload", Lane::kBots, AsViewer(registry, Upload)}});
}

}  // namespace darkforest::web
