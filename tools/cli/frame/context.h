#pragma once

#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"
#include "google/protobuf/message.h"

namespace darkforest::cli {

// The options that commands share. Each overrides its environment variable.
struct SharedOptions {
  bool json = false;
  std::string registry;
  std::string season;
  std::string token_file;
  std::string player;
};

// Gives a running command its clients for the registry, and prints its results as text or JSON.
class Context {
 public:
  explicit Context(SharedOptions options) : options_(std::move(options)) {}

  bool json() const { return options_.json; }

  // Prints a command's result: `message` under --json, and otherwise the lines of `text`.
  void Print(const google::protobuf::Message& message, absl::string_view text) const;

  // The same for one of a stream of results, whose JSON takes one line each.
  void PrintItem(const google::protobuf::Message& message, absl::string_view text) const;

  // Whether the user chose a registry, rather than leaving it to the default.
  bool names_a_registry() const;

  // A client for the chosen registry, with no season and no token.
  absl::StatusOr<RegistryClient> WholeRegistry() const;

  // Clients for the chosen registry and season, which keep receipts. This one has no token.
  absl::StatusOr<RegistryClient> Stranger() const;
  // With the token from --token-file or the environment, if there is one.
  absl::StatusOr<RegistryClient> Registry() const;
  // Like Registry, but among several open seasons it picks the one joined from this machine.
  absl::StatusOr<RegistryClient> Viewer() const;
  // Also tries DARKFOREST_ADMIN_TOKEN. Without a token, it refuses and says where to find one.
  absl::StatusOr<RegistryClient> Admin() const;
  // With the given token, or with the one that `register` saved if that is absent or the admin's.
  absl::StatusOr<RegistryClient> Player() const;
  // With any token that Admin finds, unless --player is given, and otherwise like Player.
  absl::StatusOr<RegistryClient> AdminOrPlayer() const;

  // Ctrl-C and SIGTERM end the program at once, unless it has called this. From then on the first
  // signal requests the returned stop, which also cancels the calls of the clients above. A command
  // that then fails exits quietly, with 130.
  std::stop_token CatchInterrupt() const;

 private:
  absl::StatusOr<RegistryClient> ConnectWith(std::string token) const;
  absl::StatusOr<std::string> GivenToken() const;

  SharedOptions options_;
};

}  // namespace darkforest::cli
