#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace darkforest::http {

// A certificate that a server has signed for itself. It is no authority, so whoever trusts it
// trusts no other site by it.
struct OwnCertificate {
  // Reads the pair in `folder`, or makes a new one if there is none for `host`, which is a name or
  // an IP address. It covers 127.0.0.1 too.
  static absl::StatusOr<OwnCertificate> ReadOrMake(const std::filesystem::path& folder,
                                                   const std::string& host);

  std::filesystem::path cert_file;
  std::filesystem::path key_file;
  std::string pem;
  // Its public key's hash, as curl's --pinnedpubkey takes it.
  std::string pin;
};

}  // namespace darkforest::http
