#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/bytes.h"
#include "darkforest/v1/admin_service.pb.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/match/replay/replay.h"
#include "services/registry/log/store.h"
#include "tests/simulation/world/simulation.h"
#include "tools/audit/receipts.h"

namespace darkforest::simulation {

// Remembers all that the services told anyone, and in the end checks the database against it.
class Witness {
 public:
  // Takes a registry's answer as it is sent, whether or not it arrives.
  template <typename Request, typename Response>
  void Hear(const Request& request, const absl::StatusOr<Response>& answer) {
    if (!answer.ok()) return;
    if constexpr (requires { answer->receipt(); })
      promises_.receipts.receipts.push_back(answer->receipt());
    Note(request, *answer);
  }

  // Takes a view as a host sends it. A match goes by its seed's hash, since its number can recur.
  void See(const std::string& seed_hash, const std::string& player, v1::View view);

  // Objects with `unseated` if a player is told to wait out a round in which they have a seat that
  // they did not ask to skip.
  void HearWait(registry::Store& store, const Bytes32& token_hash,
                const v1::AwaitSeatRequest& request, const v1::Waiting& waiting);

  // A restore voids what was promised since the backup, but not what was revealed. Call each just
  // before its event.
  void NoteBackup(registry::Store& store);
  void NoteRestore(registry::Store& store);

  // Notes a broken promise.
  void Object(absl::string_view reason, absl::string_view sentence);

  // Refuses with `doubled_write`, `lost_write`, `changed_tick`, `secret_reused`, `seed_reused`,
  // `missed_tick`, what the audit of season 1 refuses with, or else the first objection.
  // `standings` are as each replica shows them.
  absl::Status Judge(registry::Store& store,
                     const std::vector<v1::ListStandingsResponse>& standings);

  Tally tally;

 private:
  // A write's name, which no other write has, and what it must hold.
  using Write = std::pair<std::string, std::string>;

  // What the database must still hold.
  struct Promises {
    audit::KeptReceipts receipts = {"the witness"};
    std::vector<Write> writes;
    // As bytes, by match and tick.
    std::map<std::pair<uint32_t, uint32_t>, std::string> ticks;
  };

  static std::optional<Write> WriteOf(const v1::Event& event);

  void Note(const google::protobuf::Message&, const google::protobuf::Message&) {}
  void Note(const v1::RegisterRequest&, const v1::RegisterResponse& response);
  void Note(const v1::CheckInRequest& request, const v1::CheckInResponse& response);
  void Note(const v1::FundTreasuryRequest& request, const v1::FundTreasuryResponse&);
  void Note(const v1::AdjustPointsRequest& request, const v1::AdjustPointsResponse&);
  void Note(const v1::BanPlayerRequest& request, const v1::BanPlayerResponse&);
  void Note(const v1::ResetTokenRequest& request, const v1::ResetTokenResponse&);
  void Note(const v1::VoidMatchRequest& request, const v1::VoidMatchResponse&);
  void Note(const v1::HeartbeatRequest&, const v1::HeartbeatResponse& response);
  void Note(const v1::StoreTicksRequest& request, const v1::StoreTicksResponse& response);
  void Expect(const v1::Event& event) { promises_.writes.push_back(*WriteOf(event)); }
  void Stored(uint32_t match, const v1::StoredTick& tick);

  absl::Status CheckWrites(const std::vector<v1::Event>& log);
  absl::Status CheckNothingIsReused(const std::vector<v1::Event>& log) const;
  absl::Status CheckReplay(absl::string_view file);

  absl::Status objection_;
  absl::Status changed_tick_;
  Promises promises_;
  // As bytes, by seed hash, tick and player.
  std::map<std::tuple<std::string, uint32_t, std::string>, std::string> views_;
  Promises promises_at_backup_;
  size_t events_at_backup_ = 0;
  // The secrets and seeds in the part of the log that the restore lost.
  std::set<std::string> revealed_;
};

}  // namespace darkforest::simulation
