#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"

// Players whose tokens are saved in the home that a client's options name.
namespace darkforest {

struct Enrolment {
  v1::RegisterResponse response;
  std::filesystem::path token_file;
};

struct SavedPlayer {
  std::string name;
  uint32_t season = 0;
  bool season_ended = false;
};

// As much of the name as every file system can hold, and a digest that tells requests apart.
std::string TokenFileName(const v1::RegisterRequest& request);

// Registers with a token that is drawn and saved before it is sent. The file is named after the
// request and never overwritten, so the same request again finds the same player, whether or not
// the first reply arrived. Among several open seasons, an invite finds its own.
absl::StatusOr<Enrolment> RegisterAndSave(const RegistryClient& registry,
                                          const v1::RegisterRequest& request);

// The one season that the saved players point to, or 0. Those called `name` count before the rest,
// and then those whose season has not ended.
uint32_t SeasonOfSaved(std::vector<SavedPlayer> players, absl::string_view name);

// `registry`, but in the season that the saved players point to if nothing else settles which.
absl::StatusOr<RegistryClient> InSavedSeason(const RegistryClient& registry,
                                             absl::string_view name);

// A client that calls as the saved player with this name, or without one as the only
// saved player. Tokens that the registry does not know are passed over. Refuses with `no_token` or
// `which_player`.
absl::StatusOr<RegistryClient> AsSavedPlayer(const RegistryClient& registry,
                                             absl::string_view name);

// `registry` with its season fixed and another token.
RegistryClient WithToken(const RegistryClient& registry, uint32_t season, std::string token);

}  // namespace darkforest
