#include "clients/cpp/account.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "clients/cpp/home.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/names.h"
#include "common/system/files.h"

namespace darkforest {
namespace {

// The folders that may hold a season's tokens, newest first. A finalist's is in an earlier
// season's.
std::vector<std::filesystem::path> FoldersUpTo(const RegistryClient& registry, uint32_t season) {
  std::vector<uint32_t> seasons = SavedSeasons(registry.options().home, registry.address());
  std::ranges::sort(seasons, std::greater());
  std::vector<std::filesystem::path> folders;
  for (const uint32_t saved : seasons) {
    if (saved > season) continue;
    folders.push_back(SeasonFolder(registry.options().home, registry.address(), saved));
  }
  return folders;
}

// The saved players that the season knows, by name.
absl::StatusOr<std::map<std::string, RegistryClient>> SavedPlayers(const RegistryClient& registry,
                                                                   uint32_t season) {
  std::map<std::string, RegistryClient> players;
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& folder : FoldersUpTo(registry, season)) {
    std::ranges::move(TokenFiles(folder), std::back_inserter(files));
  }
  for (const std::filesystem::path& file : files) {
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

// The entry that the same request made in an earlier season, if its player qualified for this one.
absl::StatusOr<std::optional<Enrolment>> FindFinalist(uint32_t season,
                                                      const RegistryClient& registry,
                                                      const v1::RegisterRequest& request) {
  for (const std::filesystem::path& folder : FoldersUpTo(registry, season - 1)) {
    Enrolment entry = {.token_file = folder / TokenFileName(request)};
    const absl::StatusOr<std::string> token = ReadTokenFile(entry.token_file);
    if (!token.ok()) continue;
    const auto known = WithToken(registry, season, *token).GetPlayer();
    if (!known.ok() && IsFinalRefusal(known.status())) continue;
    DF_RETURN_IF_ERROR(known.status());
    entry.response.set_season(season);
    *entry.response.mutable_player() = known->player();
    entry.response.set_token(*token);
    entry.response.set_repeat(true);
    return entry;
  }
  return std::nullopt;
}

absl::StatusOr<Enrolment> RegisterIn(uint32_t season, const RegistryClient& registry,
                                     v1::RegisterRequest request) {
  DF_ASSIGN_OR_RETURN(std::optional<Enrolment> finalist, FindFinalist(season, registry, request));
  if (finalist) return *std::move(finalist);
  request.set_season(season);
  const auto folder = SeasonFolder(registry.options().home, registry.address(), season);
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

// Asks each open season in turn, newest first, so that the token is always in the right folder
// before it is sent.
absl::StatusOr<Enrolment> RegisterWhereInvited(const RegistryClient& registry,
                                               const v1::RegisterRequest& request) {
  DF_ASSIGN_OR_RETURN(v1::ListSeasonsResponse all, registry.AllSeasons());
  std::reverse(all.mutable_seasons()->begin(), all.mutable_seasons()->end());
  for (const v1::Season& season : all.seasons()) {
    if (season.state() == v1::SEASON_STATE_ENDED ||
        season.settings().registration() == v1::REGISTRATION_CTFD) {
      continue;
    }
    absl::StatusOr<Enrolment> joined = RegisterIn(season.id(), registry, request);
    const absl::string_view reason = ReasonOf(joined.status());
    if (reason != "invalid_invite" && reason != "registration_closed") return joined;
  }
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_invite",
                 "no season that is open for registration has that invite; check the code");
}

}  // namespace

std::string TokenFileName(const v1::RegisterRequest& request) {
  std::string slug;
  std::ranges::copy_if(request.name(), std::back_inserter(slug),
                       [](char c) { return absl::ascii_isalnum(c); });
  const Bytes32 digest =
      Sha256({request.name(), "\n", request.invite(), "\n", request.ctfd_token()});
  return absl::StrCat(slug.empty() ? "player" : slug.substr(0, 32), "-",
                      ToHex(AsView(digest).substr(0, 4)), ".token");
}

absl::StatusOr<Enrolment> RegisterAndSave(const RegistryClient& registry,
                                          const v1::RegisterRequest& request) {
  if (registry.options().home.empty()) {
    return absl::FailedPreconditionError(
        "there is nowhere to save a token; set HOME or XDG_CONFIG_HOME");
  }
  const absl::StatusOr<v1::GetSeasonResponse> chosen = registry.GetSeason();
  if (chosen.ok()) return RegisterIn(chosen->season().id(), registry, request);
  if (request.invite().empty() || ReasonOf(chosen.status()) != "ambiguous_season") {
    return chosen.status();
  }
  return RegisterWhereInvited(registry, request);
}

uint32_t SeasonOfSaved(std::vector<SavedPlayer> players, absl::string_view name) {
  const auto drop_unless_all = [&](const auto& is_unlikely) {
    if (!std::ranges::all_of(players, is_unlikely)) std::erase_if(players, is_unlikely);
  };
  drop_unless_all([&](const SavedPlayer& player) { return NameKey(player.name) != NameKey(name); });
  drop_unless_all([](const SavedPlayer& player) { return player.season_ended; });
  std::set<uint32_t> seasons;
  for (const SavedPlayer& player : players) seasons.insert(player.season);
  return seasons.size() == 1 ? *seasons.begin() : 0;
}

absl::StatusOr<RegistryClient> InSavedSeason(const RegistryClient& registry,
                                             absl::string_view name) {
  const std::vector<uint32_t> seasons = SavedSeasons(registry.options().home, registry.address());
  if (registry.options().season != 0 || seasons.empty()) return registry;
  absl::Status unaided = registry.GetSeason().status();
  if (IsTransient(unaided)) return unaided;
  if (ReasonOf(unaided) != "ambiguous_season") return registry;

  std::vector<SavedPlayer> saved;
  for (const uint32_t season : seasons) {
    DF_ASSIGN_OR_RETURN(const auto players, SavedPlayers(registry, season));
    for (const auto& [saved_name, player] : players) {
      // With no season named, a finalist's token leads to the final.
      DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse theirs,
                          WithToken(player, 0, player.options().token).GetSeason());
      saved.push_back(
          {saved_name, theirs.season().id(), theirs.season().state() == v1::SEASON_STATE_ENDED});
    }
  }
  return WithToken(registry, SeasonOfSaved(std::move(saved), name), registry.options().token);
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
  if (!name.empty()) {
    // The organiser may have renamed them.
    v1::GetPlayerRequest request;
    request.set_player(Printable(name));
    const auto found = WithToken(registry, season, "").GetPlayer(request);
    if (found.ok() && players.contains(found->player().name())) {
      return players.at(found->player().name());
    }
    if (found.ok()) {
      return Refusal(absl::StatusCode::kInvalidArgument, "which_player",
                     "no token that is saved here works for ", Printable(name),
                     "; if theirs was reset, set DARKFOREST_TOKEN to the new one, or else choose "
                     "one of ",
                     absl::StrJoin(names, ", "));
    }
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
