#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

// Reads what a host is told of a running match. Those that take a lease fail with kNotFound if the
// match has closed since the lease was read.
class MatchParts {
 public:
  MatchParts(Store& store, const Bytes32& admin_token_hash)
      : store_(store), admin_token_hash_(admin_token_hash) {}

  absl::StatusOr<v1::ClaimedMatch> Claimed(const LeaseRow& lease) const;

  // The admin's token is not stored, so these add its hash to the access and to the revision.
  absl::StatusOr<v1::MatchAccess> Access(const LeaseRow& lease) const;
  uint64_t AccessRevision(const LeaseRow& lease) const;

  absl::StatusOr<v1::ListTicksResponse> Ticks(MatchId match, uint32_t from_tick) const;

 private:
  absl::Status Read(MatchId match, MatchPart part, google::protobuf::Message& message) const;

  Store& store_;
  const Bytes32 admin_token_hash_;
};

}  // namespace darkforest::registry
