#include "clients/cpp/account.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "clients/cpp/home.h"
#include "common/core/hash.h"
#include "common/core/names.h"
#include "common/core/status.h"
#include "common/core/text.h"
#include "common/system/files.h"

namespace darkforest {
namespace {

// As much of the name as every file system can hold, and a digest that tells requests apart.
std::string TokenFileName(const v1::RegisterRequest& request) {
  std::string slug;
  std::ranges::copy_if(request.name(), std::back_inserter(slug),
                       [](char c) { return absl::ascii_isalnum(c); });
  const Bytes32 digest =
      Sha256({request.name(), "\n", request.invite(), "\n", request.ctfd_token()});
  return absl::StrCat(slug.empty() ? "player" : slug.substr(0, 32), "-",
                      ToHex(AsView(digest).substr(0, 4)), ".token");
}

// The saved players that the registry knows, by name.
absl::StatusOr<std::map<std::string, RegistryClient>> SavedPlayers(const RegistryClient& registry,
                                                                   uint32_t season) {
  std::map<std::string, RegistryClient> players;
  const auto folder = SeasonFolder(registry.options().home, registry.address(), season);
  for (const std::filesystem::path& file : TokenFiles(folder)) {
    DF_ASSIGN_OR_RETURN(std::string token, ReadTokenFile(file));
    RegistryClient player = WithToken(registry, season, std::move(token));
    const absl::StatusOr<v1::GetPlayerResponse> known = player.GetPlayer();
    if (known.ok()) {
      players.emplace(known->player().name(), std::move(player));
    } else if (!IsFinalRefusal(known.status())) {
      return known.status();
    }
  }
  return players;
}

}  // namespace

absl::StatusOr<Enrolment> RegisterAndSave(const RegistryClient& registry,
                                          v1::RegisterRequest request) {
  if (registry.options().home.empty()) {
    return absl::FailedPreconditionError(
        "there is nowhere to save a token; set HOME or XDG_CONFIG_HOME");
  }
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse joined, registry.GetSeason());
  request.set_season(joined.season().id());
  const auto folder = SeasonFolder(registry.options().home, registry.address(), request.season());
  const std::filesystem::path file = folder / TokenFileName(request);
  DF_RETURN_IF_ERROR(CreateFolder(folder));
  std::error_code harmless;
  const bool first_try = !std::filesystem::exists(file, harmless);
  DF_ASSIGN_OR_RETURN(*request.mutable_token(), ReadOrDrawTokenFile(file));

  absl::StatusOr<v1::RegisterResponse> response = registry.Register(request);
  if (response.ok()) return Enrolment{*std::move(response), file};
  if (first_try && IsFinalRefusal(response.status())) std::filesystem::remove(file, harmless);
  return response.status();
}

absl::StatusOr<RegistryClient> AsSavedPlayer(const RegistryClient& registry,
                                             absl::string_view name) {
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse chosen, registry.GetSeason());
  const uint32_t season = chosen.season().id();
  DF_ASSIGN_OR_RETURN(const auto players, SavedPlayers(registry, season));
  if (const auto folder = SeasonFolder(registry.options().home, registry.address(), season);
      players.empty() && !TokenFiles(folder).empty()) {
    return Refusal(absl::StatusCode::kUnauthenticated, "unknown_token",
                   "the registry knows none of the tokens in ", Printable(folder.string()),
                   "; if yours was reset, set DARKFOREST_TOKEN to the new one, and otherwise run "
                   "`darkforest register NAME`");
  }
  if (players.empty()) {
    return Refusal(absl::StatusCode::kUnauthenticated, "no_token", "nobody has joined season ",
                   season, " at ", registry.address(),
                   " from here; run `darkforest register NAME`, or set DARKFOREST_TOKEN");
  }
  std::vector<std::string> names;
  for (const auto& [saved_name, player] : players) {
    if (name.empty() ? players.size() == 1 : NameKey(name) == NameKey(saved_name)) return player;
    names.push_back(Printable(saved_name));
  }
  return Refusal(absl::StatusCode::kInvalidArgument, "which_player",
                 "the players registered from here are ", absl::StrJoin(names, ", "),
                 "; choose one with --player NAME or DARKFOREST_PLAYER");
}

RegistryClient WithToken(const RegistryClient& registry, uint32_t season, std::string token) {
  ClientOptions options = registry.options();
  options.season = season;
  options.token = std::move(token);
  return registry.With(std::move(options));
}

}  // namespace darkforest
