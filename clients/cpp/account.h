#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"

// Players whose tokens are saved in the home that a client's options name.
namespace darkforest {

struct Enrolment {
  v1::RegisterResponse response;
  std::filesystem::path token_file;
};

// Registers with a token that is drawn and saved before it is sent. The file is named after the
// request and never overwritten, so the same request again finds the same player, whether or not
// the first reply arrived.
absl::StatusOr<Enrolment> RegisterAndSave(const RegistryClient& registry,
                                          v1::RegisterRequest request);

// A client that calls as the saved player with this name, or without one as the only
// saved player. Tokens that the registry does not know are passed over. Refuses with `no_token` or
// `which_player`.
absl::StatusOr<RegistryClient> AsSavedPlayer(const RegistryClient& registry,
                                             absl::string_view name);

// `registry` with its season fixed and another token.
RegistryClient WithToken(const RegistryClient& registry, uint32_t season, std::string token);

}  // namespace darkforest
