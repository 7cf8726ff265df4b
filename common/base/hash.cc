#include "common/base/hash.h"

#include <cryptopp/keccak.h>
#include <cryptopp/sha.h>

namespace darkforest {
namespace {

template <typename Hash>
Bytes32 Digest(std::initializer_list<absl::string_view> parts) {
  Hash hash;
  for (const absl::string_view part : parts) {
    hash.Update(reinterpret_cast<const CryptoPP::byte*>(part.data()), part.size());
  }
  Bytes32 digest;
  hash.Final(digest.data());
  return digest;
}

}  // namespace

Bytes32 Keccak256(std::initializer_list<absl::string_view> parts) {
  return Digest<CryptoPP::Keccak_256>(parts);
}

Bytes32 Sha256(std::initializer_list<absl::string_view> parts) {
  return Digest<CryptoPP::SHA256>(parts);
}

}  // namespace darkforest
