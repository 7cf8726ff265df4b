#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "darkforest/v1/runner_service.pb.h"
#include "services/registry/calls/call.h"
#include "services/registry/leases/runners.h"
#include "services/registry/log/bot_store.h"
#include "services/registry/log/observer.h"
#include "services/registry/log/store_transaction.h"

namespace darkforest::registry {

// One replica's dealings with runners that need no season in memory: their waits for work, and
// their bots' logs. It has a store of its own, which it leaves alone until it is called.
//
// One thread drives it: some calls, then Work, and Poll several times a second.
class RunnerDesk {
 public:
  // Hands a call to the dispatcher, since a check is claimed under its season's lock.
  using Dispatch = std::function<void(std::unique_ptr<Call>)>;

  RunnerDesk(Store& store, Observer& observer, Dispatch dispatch)
      : store_(store), observer_(observer), dispatch_(std::move(dispatch)) {}

  void Submit(v1::AwaitWorkRequest request, Done<v1::AwaitWorkResponse> done);
  void Submit(v1::StoreBotLogsRequest request, Done<v1::StoreBotLogsResponse> done);
  void Submit(const v1::ListLanguagesRequest& request, const Done<v1::ListLanguagesResponse>& done);

  // Stores the submitted logs, and that the runner of each new wait is alive, in one commit.
  void Work();

  // Answers each wait that has news or has lasted long enough.
  void Poll();
  // How long after the last Poll the first wait ends. A wait is short, so what falls due with time
  // can be left until then.
  absl::Duration quiet_for() const { return quiet_for_; }

 private:
  struct Wait {
    v1::AwaitWorkRequest request;
    Done<v1::AwaitWorkResponse> done;
    // Unset until its runner is recorded.
    std::optional<absl::Time> arrived_at;
    // Whether its runner has called again since, and may no longer listen to this one.
    bool is_superseded = false;
  };
  struct Logs {
    v1::StoreBotLogsRequest request;
    Done<v1::StoreBotLogsResponse> done;
  };
  struct Offer {
    CheckRow check;
    absl::Time at;
  };

  absl::StatusOr<Ending> NoteNewRunners();
  absl::Status AnswerWaits();
  // The oldest check that this runner can have, or null.
  const CheckRow* ChooseCheck(const Wait& wait, const Runners& runners,
                              const std::vector<CheckRow>& checks) const;
  void RefuseWaits(const absl::Status& status);

  Store& store_;
  Observer& observer_;
  const Dispatch dispatch_;
  std::vector<Wait> waits_;
  std::vector<Logs> logs_;
  // The checks that were lately sent to be claimed. They are passed over for a while, so that two
  // runners do not ask for the same, and one whose season is damaged does not block the rest.
  std::vector<Offer> offers_;
  absl::Duration quiet_for_;
};

}  // namespace darkforest::registry
