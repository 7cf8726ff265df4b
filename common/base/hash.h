#pragma once

#include <initializer_list>

#include "absl/strings/string_view.h"
#include "common/base/bytes.h"

namespace darkforest {

// Ethereum's Keccak-256, not SHA3-256, of the parts end to end. Only rolls use it.
Bytes32 Keccak256(std::initializer_list<absl::string_view> parts);

// SHA-256 of the parts end to end.
Bytes32 Sha256(std::initializer_list<absl::string_view> parts);

// The head of a log after the event whose stored bytes are `event`. An empty log's is zeros.
inline Bytes32 NextHead(const Bytes32& head, absl::string_view event) {
  return Sha256({AsView(head), event});
}

}  // namespace darkforest
