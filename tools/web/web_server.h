#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"
#include "common/rpc/listen_options.h"

// The web page's server. It is a client of the public API with no token and no state of its own, so
// it shows nothing that the API would not, and any number of them may run.
namespace darkforest::web {

struct Options {
  // `advertise` only names the host in url(), and `allow_vulnerable_grpc` does not apply.
  ListenOptions listen;
  // The "host:port" that the page tells authors to point their bots at; empty means the one that
  // this server calls.
  std::string public_registry;
  // Whether bots reach the registry without TLS, so that the page can say so.
  bool registry_is_plaintext = false;
  // If not empty, the PEM certificate that bots must trust, which it gives at /certificate.pem.
  std::string certificate;
};

class Server {
 public:
  // Ends every stream and call.
  virtual ~Server() = default;

  // The "host:port" that it listens on, with the port that was picked.
  virtual std::string address() const = 0;

  // Where to point a browser, such as "http://127.0.0.1:7412/".
  virtual std::string url() const = 0;
};

// Serves the seasons of `registry`, which need not be up yet. Of its options only the shortcuts
// are used. Refuses what CheckListen and http::Server::Start do.
absl::StatusOr<std::unique_ptr<Server>> Start(const Options& options,
                                              const RegistryClient& registry);

// Serves one replay, with no registry. Also refuses a file that is not a sound replay.
absl::StatusOr<std::unique_ptr<Server>> StartWithReplay(const ListenOptions& listen,
                                                        absl::string_view replay_file);

}  // namespace darkforest::web
