#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/serving/calls.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/practice.pb.h"
#include "services/match/host/environment.h"
#include "services/match/practice/practice_desk.h"
#include "services/match/server/hosting_client.h"

namespace darkforest {

// Lets a contest's players through to the desk, and ends their streams when a token is reset or its
// player banned. One call asks the registry about every stream, so no number of them floods it.
class PracticeDoor {
 public:
  PracticeDoor(host::Scheduler& scheduler, HostingClient& registry, PracticeDesk& desk);

  // Takes over a stream that has a token, and whose first message has come.
  void Enter(v1::PracticeRequest first, std::shared_ptr<Stream> stream);

 private:
  struct Guest {
    std::shared_ptr<Stream> stream;
    // Held until they are let in.
    std::optional<v1::PracticeRequest> first;
  };

  void Ask();
  // The first `asked` guests were asked about.
  void OnAnswer(size_t asked, const absl::StatusOr<v1::IdentifyTokensResponse>& answer);
  void Judge(Guest& guest, const v1::Identity& identity);

  host::Scheduler& scheduler_;
  HostingClient& registry_;
  PracticeDesk& desk_;
  std::vector<Guest> guests_;
  // Whether a call is in flight or `ask_again_` is set.
  bool asking_ = false;
  std::unique_ptr<host::Alarm> ask_again_;
};

}  // namespace darkforest
