#pragma once

#include <vector>

#include "clients/cli/frame/command.h"
#include "common/serving/listen_options.h"

namespace darkforest::cli {

// `own`, followed by the options that any command which serves takes: TLS, trusted proxies and the
// operations port. Where it listens is for the command to say.
inline std::vector<Parameter> WithListenParameters(std::vector<Parameter> own,
                                                   ListenOptions& options) {
  own.insert(
      own.end(),
      {{"--tls-cert FILE", &options.tls_cert, "Serve TLS with this PEM certificate chain"},
       {"--tls-key FILE", &options.tls_key, "The certificate's PEM key"},
       {"--plaintext", &options.plaintext, "Allow listening beyond loopback without TLS"},
       {"--trusted-proxy NETWORK", &options.trusted_proxies,
        "Believe x-forwarded-for from this address or network; may be repeated"},
       {"--ops-listen HOST:PORT", &options.ops_listen, "Serve /healthz, /readyz and /metrics"}});
  return own;
}

}  // namespace darkforest::cli
