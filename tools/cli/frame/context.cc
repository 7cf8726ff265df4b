#include "tools/cli/frame/context.h"

#include "clients/cpp/account.h"
#include "clients/cpp/home.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/system/files.h"
#include "tools/cli/frame/interrupt.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {
namespace {

std::string OrEnvironment(const std::string& option, const char* variable) {
  return option.empty() ? FromEnvironment(variable) : option;
}

}  // namespace

void Context::Print(const google::protobuf::Message& message, absl::string_view text) const {
  PrintLines(json() ? ToJson(message, JsonLayout::kIndented) : text);
}

void Context::PrintItem(const google::protobuf::Message& message, absl::string_view text) const {
  PrintLines(json() ? ToJson(message) : text);
}

bool Context::names_a_registry() const {
  return !OrEnvironment(options_.registry, "DARKFOREST_REGISTRY").empty();
}

absl::StatusOr<RegistryClient> Context::WholeRegistry() const {
  return RegistryClient::Connect(
      options_.registry.empty() ? RegistryFromEnvironment() : options_.registry,
      {.home = DefaultHome(), .stop = InterruptToken()});
}

absl::StatusOr<RegistryClient> Context::Stranger() const { return ConnectWith(""); }

absl::StatusOr<RegistryClient> Context::Registry() const {
  DF_ASSIGN_OR_RETURN(std::string token, GivenToken());
  return ConnectWith(std::move(token));
}

absl::StatusOr<RegistryClient> Context::Viewer() const {
  DF_ASSIGN_OR_RETURN(std::string token, options_.player.empty() ? GivenToken() : std::string());
  DF_ASSIGN_OR_RETURN(const RegistryClient registry, ConnectWith(std::move(token)));
  return InSavedSeason(registry, OrEnvironment(options_.player, "DARKFOREST_PLAYER"));
}

absl::StatusOr<RegistryClient> Context::Admin() const {
  DF_ASSIGN_OR_RETURN(std::string token, TokenInVariable("DARKFOREST_ADMIN_TOKEN"));
  if (token.empty() || !options_.token_file.empty()) {
    DF_ASSIGN_OR_RETURN(token, GivenToken());
  }
  if (token.empty()) {
    return Refusal(absl::StatusCode::kUnauthenticated, "no_token",
                   "this needs the admin's token, which `darkforest up` keeps in its data folder; "
                   "add --token-file DIR/admin.token, or set DARKFOREST_TOKEN_FILE to that path");
  }
  return ConnectWith(std::move(token));
}

absl::StatusOr<RegistryClient> Context::Player() const {
  if (!options_.player.empty() && !options_.token_file.empty()) {
    return absl::InvalidArgumentError("--player and --token-file both say who you are; give one");
  }
  DF_ASSIGN_OR_RETURN(RegistryClient registry, Viewer());
  if (!registry.options().token.empty()) {
    // An organiser who also plays is likely to have the admin's token in the environment.
    DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse season, registry.GetSeason());
    if (season.caller_role() != v1::ROLE_ADMIN) return registry;
  }
  return AsSavedPlayer(registry, OrEnvironment(options_.player, "DARKFOREST_PLAYER"));
}

absl::StatusOr<RegistryClient> Context::AdminOrPlayer() const {
  if (!options_.player.empty()) return Player();
  absl::StatusOr<RegistryClient> admin = Admin();
  if (ReasonOf(admin.status()) == "no_token") return Player();
  return admin;
}

std::stop_token Context::CatchInterrupt() const {
  CatchInterrupts();
  return InterruptToken();
}

absl::StatusOr<RegistryClient> Context::ConnectWith(std::string token) const {
  DF_ASSIGN_OR_RETURN(const RegistryClient registry, WholeRegistry());
  DF_ASSIGN_OR_RETURN(const uint32_t season,
                      registry.FindSeason(OrEnvironment(options_.season, "DARKFOREST_SEASON")));
  return WithToken(registry, season, std::move(token));
}

absl::StatusOr<std::string> Context::GivenToken() const {
  return options_.token_file.empty() ? TokenFromEnvironment() : ReadTokenFile(options_.token_file);
}

}  // namespace darkforest::cli
