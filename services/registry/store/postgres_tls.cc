#include "services/registry/store/postgres_tls.h"

#include <openssl/ssl.h>
#include <unistd.h>

#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace darkforest::registry {

std::string DefaultAuthorities() {
  const auto variable = [](const char* name) {
    return std::string(absl::NullSafeStringView(std::getenv(name)));
  };
  for (const std::string& file :
       {absl::StrCat(variable("HOME"), "/.postgresql/root.crt"), variable("SSL_CERT_FILE"),
        std::string("/etc/ssl/certs/ca-certificates.crt"),
        std::string("/etc/pki/tls/certs/ca-bundle.crt")}) {
    if (access(file.c_str(), F_OK) == 0) return file;
  }
  return "";
}

absl::string_view AdviceOnTls(absl::string_view message) {
  const auto says = [message](absl::string_view words) {
    return absl::StrContains(message, words);
  };
  if (says("does not support SSL")) {
    return "; the server offers no TLS, so turn it on there, connect by its Unix socket, or add "
           "sslmode=disable to the URL if you trust the network";
  }
  if (says("certificate verify failed") || says("root certificate file")) {
    return "; add sslrootcert=FILE to the URL, with the authority of the server's certificate, or "
           "sslmode=require to trust whoever answers";
  }
  if (says("does not match host name") || says("host name must be specified")) {
    return "; put a name from the server's certificate in the URL, or add "
           "sslmode=verify-ca&sslrootcert=FILE to accept any name from that authority";
  }
  return "";
}

bool HasDecryptedBytes(PGconn* connection) {
  const auto* tls = static_cast<const SSL*>(PQsslStruct(connection, "OpenSSL"));
  return tls != nullptr && SSL_pending(tls) > 0;
}

}  // namespace darkforest::registry
