#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/game/stream.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "services/match/host/environment.h"
#include "services/match/server/hosting_client.h"

namespace darkforest {

// Checks the tokens of streams that belong to no match: those of Practice and of runners. It ends
// a stream when its token stops being good, or its player is banned. One call asks the registry
// about every stream, so no number of them floods it.
class Admission {
 public:
  using Admit = std::function<void(const v1::Identity&)>;
  using Dismiss = std::function<void(Stream&, const absl::Status&)>;

  // The streams that it has admitted are checked again every `recheck_every`, and `dismiss` ends
  // one that fails.
  Admission(host::Scheduler& scheduler, HostingClient& registry, absl::Duration recheck_every,
            Dismiss dismiss);

  // Holds a stream that has a token, and calls `admit` if the token has the role of its method.
  void Enter(std::shared_ptr<Stream> stream, Admit admit);

 private:
  struct Client {
    std::shared_ptr<Stream> stream;
    // Null once it is admitted.
    Admit admit;
  };

  void Ask();
  // The first `asked` clients were asked about.
  void OnAnswer(size_t asked, const absl::StatusOr<v1::IdentifyTokensResponse>& answer);
  void Judge(Client& client, const v1::Identity& identity);

  host::Scheduler& scheduler_;
  HostingClient& registry_;
  const absl::Duration recheck_every_;
  const Dismiss dismiss_;
  std::vector<Client> clients_;
  bool asking_ = false;
  absl::Time answered_at_ = absl::InfinitePast();
  std::unique_ptr<host::Alarm> ask_;
};

}  // namespace darkforest
