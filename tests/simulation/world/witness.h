#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "clients/audit/receipts.h"
#include "darkforest/v1/admin_service.pb.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/registry_service.pb.h"
#include "services/match/replay/replay.h"
#include "services/registry/ledger/store.h"
#include "tests/simulation/world/simulation.h"

namespace darkforest::simulation {

// Remembers all that the services told anyone, and in the end holds the database to it.
class Witness {
 public:
  // Takes a registry's answer as it is sent, whether or not it arrives.
  template <typename Request, typename Response>
  void Hear(const Request& request, const absl::StatusOr<Response>& answer) {
    if (!answer.ok()) return;
    if constexpr (requires { answer->receipt(); }) receipts_.receipts.push_back(answer->receipt());
    Note(request, *answer);
  }

  // Takes a view as a host sends it.
  void See(uint32_t match, const std::string& player, v1::View view);

  // Notes a broken promise.
  void Object(absl::string_view reason, absl::string_view sentence);

  // Refuses with `doubled_write`, `lost_write`, `changed_tick`, what the audit of season 1 refuses
  // with, or else the first objection. `standings` are as each replica shows them.
  absl::Status Judge(registry::Store& store,
                     const std::vector<v1::ListStandingsResponse>& standings);

  Tally tally;

 private:
  // A write's name, which no other write has, and what it must hold.
  using Write = std::pair<std::string, std::string>;

  static std::optional<Write> WriteOf(const v1::Event& event);

  void Note(const google::protobuf::Message&, const google::protobuf::Message&) {}
  void Note(const v1::RegisterRequest&, const v1::RegisterResponse& response);
  void Note(const v1::CheckInRequest& request, const v1::CheckInResponse& response);
  void Note(const v1::FundTreasuryRequest& request, const v1::FundTreasuryResponse&);
  void Note(const v1::BanPlayerRequest& request, const v1::BanPlayerResponse&);
  void Note(const v1::ResetTokenRequest& request, const v1::ResetTokenResponse&);
  void Note(const v1::VoidMatchRequest& request, const v1::VoidMatchResponse&);
  void Note(const v1::HeartbeatRequest&, const v1::HeartbeatResponse& response);
  void Note(const v1::StoreTicksRequest& request, const v1::StoreTicksResponse& response);
  void Expect(const v1::Event& event) { acknowledged_.push_back(*WriteOf(event)); }
  void Stored(uint32_t match, const v1::StoredTick& tick);

  absl::Status CheckWrites(const std::vector<v1::Event>& log);
  absl::Status CheckReplay(absl::string_view file);

  absl::Status objection_;
  absl::Status changed_tick_;
  audit::KeptReceipts receipts_ = {"the witness"};
  std::vector<Write> acknowledged_;
  // As bytes, by match and tick, and for a view also by player.
  std::map<std::pair<uint32_t, uint32_t>, std::string> ticks_;
  std::map<std::tuple<uint32_t, uint32_t, std::string>, std::string> views_;
};

}  // namespace darkforest::simulation
