#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cpp/client_options.h"
#include "darkforest/v1/admin_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "darkforest/v1/runner_service.pb.h"
#include "darkforest/v1/submission_service.pb.h"

namespace darkforest {

class Connection;

struct ReplayFile {
  uint32_t match = 0;
  std::string bytes;
};

// Every call of the registry's but HostingService's; the .proto files say what each does. Any
// thread may call, and copies share one connection.
//
// A call blocks, has a deadline, and is sent again while the registry is unavailable, for as long
// as the options' patience. That is safe, because a request is completed once, before the first
// try: an empty `season` becomes the options', and an empty `request_id` is drawn. A registry that
// stays away gives kUnavailable, and any other refusal is the registry's own.
class RegistryClient {
 public:
  // `address` is "host:port". Nothing is sent until the first call.
  static absl::StatusOr<RegistryClient> Connect(absl::string_view address,
                                                ClientOptions options = {});

  // A client on the same connection with other options, such as another token.
  RegistryClient With(ClientOptions options) const;

  const std::string& address() const;
  const ClientOptions& options() const { return options_; }

  template <typename Response>
  using Reply = absl::StatusOr<Response>;

  Reply<v1::RegisterResponse> Register(v1::RegisterRequest request) const;
  Reply<v1::CheckInResponse> CheckIn(v1::CheckInRequest request) const;
  Reply<v1::GetPlayerResponse> GetPlayer(v1::GetPlayerRequest request = {}) const;
  Reply<v1::GetSeasonResponse> GetSeason(v1::GetSeasonRequest request = {}) const;
  Reply<v1::ListSeasonsResponse> ListSeasons(v1::ListSeasonsRequest request = {}) const;
  Reply<v1::ListStandingsResponse> ListStandings(v1::ListStandingsRequest request = {}) const;
  Reply<v1::ListMatchesResponse> ListMatches(v1::ListMatchesRequest request = {}) const;
  Reply<v1::GetReplayResponse> GetReplay(v1::GetReplayRequest request) const;
  Reply<v1::HeartbeatResponse> Heartbeat(v1::HeartbeatRequest request = {}) const;
  Reply<v1::DisqualifyInactivePlayerResponse> DisqualifyInactivePlayer(
      v1::DisqualifyInactivePlayerRequest request) const;

  Reply<v1::CreateSeasonResponse> CreateSeason(v1::CreateSeasonRequest request) const;
  Reply<v1::UpdateSeasonResponse> UpdateSeason(v1::UpdateSeasonRequest request) const;
  Reply<v1::FundTreasuryResponse> FundTreasury(v1::FundTreasuryRequest request) const;
  Reply<v1::EndSeasonResponse> EndSeason(v1::EndSeasonRequest request = {}) const;
  Reply<v1::GrantOutageResponse> GrantOutage(v1::GrantOutageRequest request) const;
  Reply<v1::HoldRoundsResponse> HoldRounds(v1::HoldRoundsRequest request) const;
  Reply<v1::VoidMatchResponse> VoidMatch(v1::VoidMatchRequest request) const;
  Reply<v1::BanPlayerResponse> BanPlayer(v1::BanPlayerRequest request) const;
  Reply<v1::UnbanPlayerResponse> UnbanPlayer(v1::UnbanPlayerRequest request) const;
  Reply<v1::AdjustPointsResponse> AdjustPoints(v1::AdjustPointsRequest request) const;
  Reply<v1::RenamePlayerResponse> RenamePlayer(v1::RenamePlayerRequest request) const;
  Reply<v1::AnnounceResponse> Announce(v1::AnnounceRequest request) const;
  Reply<v1::FinaliseSeasonResponse> FinaliseSeason(v1::FinaliseSeasonRequest request) const;
  Reply<v1::CreateInvitesResponse> CreateInvites(v1::CreateInvitesRequest request) const;
  Reply<v1::ListInvitesResponse> ListInvites(v1::ListInvitesRequest request) const;
  Reply<v1::RevokeInvitesResponse> RevokeInvites(v1::RevokeInvitesRequest request) const;
  Reply<v1::ListPlayersResponse> ListPlayers(v1::ListPlayersRequest request) const;
  Reply<v1::ResetTokenResponse> ResetToken(v1::ResetTokenRequest request) const;
  Reply<v1::IssueTokenResponse> IssueToken(v1::IssueTokenRequest request) const;
  Reply<v1::RevokeTokenResponse> RevokeToken(v1::RevokeTokenRequest request) const;
  Reply<v1::ListTokensResponse> ListTokens(v1::ListTokensRequest request = {}) const;
  Reply<v1::PruneReplaysResponse> PruneReplays(v1::PruneReplaysRequest request) const;
  Reply<v1::SetRandomResponse> SetRandom(v1::SetRandomRequest request) const;

  Reply<v1::SubmitResponse> Submit(v1::SubmitRequest request) const;
  Reply<v1::ListVersionsResponse> ListVersions(v1::ListVersionsRequest request = {}) const;
  Reply<v1::GetVersionResponse> GetVersion(v1::GetVersionRequest request) const;
  Reply<v1::GetBotLogResponse> GetBotLog(v1::GetBotLogRequest request) const;
  Reply<v1::ListLanguagesResponse> ListLanguages(v1::ListLanguagesRequest request = {}) const;

  Reply<v1::AwaitWorkResponse> AwaitWork(v1::AwaitWorkRequest request) const;
  Reply<v1::FinishCheckResponse> FinishCheck(v1::FinishCheckRequest request) const;
  Reply<v1::GetBuildResponse> GetBuild(v1::GetBuildRequest request) const;
  Reply<v1::StoreBotLogsResponse> StoreBotLogs(v1::StoreBotLogsRequest request) const;

  // Waits for a seat, for however long that takes, and tells `on_waiting` why there is none yet.
  // It is tried once.
  Reply<v1::Assignment> AwaitSeat(v1::AwaitSeatRequest request,
                                  const std::function<void(const v1::Waiting&)>& on_waiting) const;

  // Gives `on_events` each message of the stream, keep-alives included, until the stream ends or
  // `on_events` fails. A stream that breaks is resumed with no gap or repeat: within the options'
  // patience, or for ever once a stream with `follow` has had a message.
  absl::Status WatchEvents(
      v1::WatchEventsRequest request,
      const std::function<absl::Status(const v1::WatchEventsResponse&)>& on_events) const;

  // The pages of a list as one, up to `most` entries; 0 is no bound. A walk that is told
  // `list_moved` starts again.
  Reply<v1::ListSeasonsResponse> AllSeasons() const;
  Reply<v1::ListStandingsResponse> AllStandings(v1::ListStandingsRequest request = {},
                                                uint32_t most = 0) const;
  Reply<v1::ListMatchesResponse> AllMatches(v1::ListMatchesRequest request = {},
                                            uint32_t most = 0) const;
  Reply<v1::ListPlayersResponse> AllPlayers() const;
  Reply<v1::ListInvitesResponse> AllInvites() const;

  // The whole replay of a match, or with 0 of the last one scored.
  Reply<ReplayFile> WholeReplay(uint32_t match) const;

  // The whole build of a version.
  Reply<std::string> WholeBuild(const v1::VersionId& id) const;

  // The number of the season that `text` gives by number or by name; 0 if `text` is empty.
  Reply<uint32_t> FindSeason(absl::string_view text) const;

 private:
  RegistryClient(std::shared_ptr<const Connection> connection, ClientOptions options);

  template <typename Stub, typename Outcome, typename Context, typename Request, typename Response>
  Reply<Response> Call(Outcome (Stub::*method)(Context*, const Request&, Response*),
                       Request request) const;

  std::shared_ptr<const Connection> connection_;
  ClientOptions options_;
};

}  // namespace darkforest
