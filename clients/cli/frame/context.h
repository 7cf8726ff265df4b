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

// What a running command is given: where, which and who, and how to answer.
class Context {
 public:
  explicit Context(SharedOptions options) : options_(std::move(options)) {}

  bool json() const { return options_.json; }

  // Prints a command's result: `message` under --json, and otherwise the lines of `text`.
  void Print(const google::protobuf::Message& message, absl::string_view text) const;

  // The same for one of a stream of results, whose JSON takes one line each.
  void PrintItem(const google::protobuf::Message& message, absl::string_view text) const;

  // A client for the chosen registry, with no season and no token.
  absl::StatusOr<RegistryClient> WholeRegistry() const;

  // Clients for the chosen registry and season, which keep receipts. They differ in their token:
  // none;
  absl::StatusOr<RegistryClient> Stranger() const;
  // the one given, if any;
  absl::StatusOr<RegistryClient> Registry() const;
  // the same, but among several open seasons it is in the one that was joined from here;
  absl::StatusOr<RegistryClient> Viewer() const;
  // DARKFOREST_ADMIN_TOKEN or the one given, with a refusal that says where to find it otherwise;
  absl::StatusOr<RegistryClient> Admin() const;
  // and the one given, unless that is the admin's, or else one that `register` saved.
  absl::StatusOr<RegistryClient> Player() const;

  // Ctrl-C and SIGTERM end the program at once, unless it has called this. From then on the first
  // requests the returned stop, which also cancels the calls of the clients above. A command that
  // then fails exits quietly, with 130.
  std::stop_token CatchInterrupt() const;

 private:
  absl::StatusOr<RegistryClient> ConnectWith(std::string token) const;
  absl::StatusOr<std::string> GivenToken() const;

  SharedOptions options_;
};

}  // namespace darkforest::cli
