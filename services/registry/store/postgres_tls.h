#pragma once

#include <libpq-fe.h>

#include <string>

#include "absl/strings/string_view.h"

// What we add to libpq's handling of TLS.
namespace darkforest::registry {

// The file of authorities to trust when nothing names one: libpq's own in the user's home, if it
// exists, and otherwise the system's, which libpq 15 cannot find by itself.
std::string DefaultAuthorities();

// What to add to the URL, if libpq's `message` says that a server could not be verified.
absl::string_view AdviceOnTls(absl::string_view message);

// Whether OpenSSL holds the rest of a record that libpq had no room for. The socket has been read
// by then, so polling it would wait for bytes that have already come.
bool HasDecryptedBytes(PGconn* connection);

}  // namespace darkforest::registry
