// The calls of RegistryClient that are made of several.
#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "clients/cpp/registry_client.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/names.h"

namespace darkforest {
namespace {

// How many times a walk starts again after `list_moved`. Each time takes a restore, the season's
// end, or tens of thousands of changes during the walk.
constexpr int kFreshWalks = 10;

// Merges pages until there are no more, or `count` says that they hold `most` entries.
template <typename Request, typename Response>
absl::StatusOr<Response> MergePages(const RegistryClient& registry,
                                    absl::StatusOr<Response> (RegistryClient::*list)(Request) const,
                                    int (Response::*count)() const, Request request,
                                    uint32_t most) {
  Response all;
  for (int fresh_walks = 0;;) {
    const uint32_t left = most == 0 ? limits::kPageSize : most - (all.*count)();
    request.set_page_size(std::min(left, limits::kPageSize));
    const absl::StatusOr<Response> page = (registry.*list)(request);
    if (ReasonOf(page.status()) == "list_moved" && ++fresh_walks <= kFreshWalks) {
      all.Clear();
      request.clear_page_token();
      continue;
    }
    DF_RETURN_IF_ERROR(page.status());
    all.MergeFrom(*page);
    all.set_next_page_token(page->next_page_token());
    request.set_page_token(page->next_page_token());
    if (request.page_token().empty()) return all;
    if (most != 0 && std::cmp_greater_equal((all.*count)(), most)) return all;
  }
}

}  // namespace

absl::StatusOr<v1::ListSeasonsResponse> RegistryClient::AllSeasons() const {
  return MergePages(*this, &RegistryClient::ListSeasons, &v1::ListSeasonsResponse::seasons_size,
                    v1::ListSeasonsRequest(), 0);
}

absl::StatusOr<v1::ListStandingsResponse> RegistryClient::AllStandings(
    v1::ListStandingsRequest request, uint32_t most) const {
  return MergePages(*this, &RegistryClient::ListStandings,
                    &v1::ListStandingsResponse::standings_size, std::move(request), most);
}

absl::StatusOr<v1::ListMatchesResponse> RegistryClient::AllMatches(v1::ListMatchesRequest request,
                                                                   uint32_t most) const {
  return MergePages(*this, &RegistryClient::ListMatches, &v1::ListMatchesResponse::matches_size,
                    std::move(request), most);
}

absl::StatusOr<v1::ListPlayersResponse> RegistryClient::AllPlayers() const {
  return MergePages(*this, &RegistryClient::ListPlayers, &v1::ListPlayersResponse::players_size,
                    v1::ListPlayersRequest(), 0);
}

absl::StatusOr<v1::ListInvitesResponse> RegistryClient::AllInvites() const {
  return MergePages(*this, &RegistryClient::ListInvites, &v1::ListInvitesResponse::invites_size,
                    v1::ListInvitesRequest(), 0);
}

absl::StatusOr<ReplayFile> RegistryClient::WholeReplay(uint32_t match) const {
  ReplayFile file{.match = match};
  while (true) {
    v1::GetReplayRequest request;
    request.set_match(file.match);
    request.set_offset(file.bytes.size());
    DF_ASSIGN_OR_RETURN(const v1::GetReplayResponse part, GetReplay(request));
    file.match = part.match();
    file.bytes += part.data();
    if (file.bytes.size() >= part.size()) return file;
    if (part.data().empty())
      return absl::DataLossError("the registry sent only part of the replay; try again");
  }
}

absl::StatusOr<std::string> RegistryClient::WholeBuild(const v1::VersionId& id) const {
  v1::GetBuildRequest request;
  *request.mutable_id() = id;
  for (std::string build;; request.set_offset(build.size())) {
    DF_ASSIGN_OR_RETURN(const v1::GetBuildResponse part, GetBuild(request));
    build += part.data();
    if (build.size() >= part.size()) return build;
    if (part.data().empty()) return absl::DataLossError("the registry sent only part of a build");
  }
}

absl::StatusOr<uint32_t> RegistryClient::FindSeason(absl::string_view text) const {
  uint32_t number = 0;
  if (text.empty() || absl::SimpleAtoi(text, &number)) return number;
  DF_ASSIGN_OR_RETURN(const v1::ListSeasonsResponse all, AllSeasons());
  int namesakes = 0;
  for (const v1::Season& season : all.seasons()) {
    if (NameKey(season.settings().name()) != NameKey(text)) continue;
    number = season.id();
    ++namesakes;
  }
  if (namesakes == 1) return number;
  return Refusal(absl::StatusCode::kNotFound, "unknown_season",
                 namesakes == 0 ? "no season is" : "several seasons are", " called \"",
                 Printable(text), "\"; give a number from `darkforest season list`");
}

}  // namespace darkforest
