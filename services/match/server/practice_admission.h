#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/game/stream.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/practice.pb.h"
#include "services/match/host/environment.h"
#include "services/match/practice/practice_sessions.h"
#include "services/match/server/hosting_client.h"

namespace darkforest {

// Checks the tokens of Practice streams on a contest server. It passes players on to their
// sessions, and ends a stream when its token is reset or its player banned. One call asks the
// registry about every stream, so no number of them floods it.
class PracticeAdmission {
 public:
  PracticeAdmission(host::Scheduler& scheduler, HostingClient& registry,
                    PracticeSessions& sessions);

  // Takes over a stream that has a token, and whose first message has come.
  void Enter(v1::PracticeRequest first, std::shared_ptr<Stream> stream);

 private:
  struct Client {
    std::shared_ptr<Stream> stream;
    // The first message, held until the stream is admitted.
    std::optional<v1::PracticeRequest> first;
  };

  void Ask();
  // The first `asked` clients were asked about.
  void OnAnswer(size_t asked, const absl::StatusOr<v1::IdentifyTokensResponse>& answer);
  void Judge(Client& client, const v1::Identity& identity);

  host::Scheduler& scheduler_;
  HostingClient& registry_;
  PracticeSessions& sessions_;
  std::vector<Client> clients_;
  // Whether a call is in flight or `ask_again_` is set.
  bool asking_ = false;
  std::unique_ptr<host::Alarm> ask_again_;
};

}  // namespace darkforest
