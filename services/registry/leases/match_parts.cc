#include "services/registry/leases/match_parts.h"

#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/game/limits.h"

namespace darkforest::registry {
namespace {

constexpr int kTicksPerPage = 200;

absl::Status DamagedMatch(MatchId id) {
  return Refusal(absl::StatusCode::kDataLoss, "damaged_match", "what is stored of match ", id.match,
                 " of season ", id.season, " cannot be read; void the match");
}

}  // namespace

absl::StatusOr<v1::ClaimedMatch> MatchParts::Claimed(const LeaseRow& lease) const {
  v1::ClaimedMatch match;
  DF_RETURN_IF_ERROR(Read(lease.id, MatchPart::kSetup, match));
  DF_ASSIGN_OR_RETURN(*match.mutable_access(), Access(lease));
  match.mutable_lease()->set_season(lease.id.season);
  match.mutable_lease()->set_match(lease.id.match);
  match.mutable_lease()->set_fence(lease.fence);
  match.set_stored_ticks(lease.stored_ticks);
  return match;
}

absl::StatusOr<v1::MatchAccess> MatchParts::Access(const LeaseRow& lease) const {
  v1::MatchAccess access;
  DF_RETURN_IF_ERROR(Read(lease.id, MatchPart::kAccess, access));
  access.set_revision(AccessRevision(lease));
  access.add_watcher_token_hashes(AsString(admin_token_hash_));
  return access;
}

uint64_t MatchParts::AccessRevision(const LeaseRow& lease) const {
  return lease.access_revision << 16 | admin_token_hash_[0] << 8 | admin_token_hash_[1];
}

absl::StatusOr<v1::ListTicksResponse> MatchParts::Ticks(MatchId match, uint32_t from_tick) const {
  DF_ASSIGN_OR_RETURN(const std::vector<std::string> ticks,
                      store_.ReadTicks(match, from_tick, kTicksPerPage));
  v1::ListTicksResponse response;
  for (const std::string& tick : ticks) {
    if (!response.add_ticks()->ParseFromString(tick)) return DamagedMatch(match);
  }
  return response;
}

absl::Status MatchParts::Read(MatchId match, MatchPart part,
                              google::protobuf::Message& message) const {
  DF_ASSIGN_OR_RETURN(const PartSlice slice,
                      store_.ReadPart(match, part, 0, limits::kHostingMessageBytes));
  return message.ParseFromString(slice.bytes) ? absl::OkStatus() : DamagedMatch(match);
}

}  // namespace darkforest::registry
