#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "common/game/limits.h"
#include "services/registry/calls/calls.h"
#include "services/registry/calls/dispatcher.h"
#include "services/registry/calls/runner_desk.h"
#include "services/registry/leases/hosting.h"
#include "tests/simulation/world/memory_database.h"
#include "tests/simulation/world/world.h"

namespace darkforest::simulation {

// A registry process: a Dispatcher, a Hosting and a RunnerDesk, each with a connection and a
// pretend thread. Destroying it is a crash.
class Replica : private registry::Observer {
 public:
  // `crash` must destroy it, later.
  Replica(World& world, MemoryDatabase& database, const Task& crash);
  ~Replica() override { process_.Kill(); }

  template <typename Request, typename Response>
  void Submit(const Caller& caller, const Request& request, const registry::Done<Response>& done) {
    if constexpr (requires { hosting_.Submit(request, done); }) {
      Post(ticks_, [=, this] { hosting_.Submit(request, done); });
    } else if constexpr (requires { runner_desk_.Submit(request, done); }) {
      Post(runners_, [=, this] { runner_desk_.Submit(request, done); });
    } else if constexpr (requires { dispatcher_.Submit(request, done); }) {
      Post(log_, [=, this] { dispatcher_.Submit(request, done); });
    } else {
      Post(log_, [=, this] { dispatcher_.Submit(registry::MakeCall(caller, request, done)); });
    }
  }

  void Submit(const Caller& caller, const v1::SubmitRequest& request,
              const registry::Done<v1::SubmitResponse>& done) {
    Submit(caller, registry::PrepareUpload(request, limits::kUploadBytes).value(), done);
  }

  // The stream's last message is the answer, and the witness hears those before it. Its caller
  // leaves after a few seconds.
  void Submit(const Caller& caller, const v1::AwaitSeatRequest& request,
              const registry::Done<v1::AwaitSeatResponse>& done);

  // Runs one of its threads now, in the middle of whatever another is doing.
  void TakeATurn();

  // What it would answer at this moment.
  absl::StatusOr<v1::ListStandingsResponse> Standings();

  Process& process() { return process_; }

 private:
  struct Thread {
    std::unique_ptr<registry::Store> store;
    Task work;
    Task poll;
    std::vector<Task> inbox;
    bool busy = false;
  };

  registry::DispatcherOptions DrawOptions();
  void Post(Thread& thread, Task task);
  void Run(Thread& thread, bool polls);
  void KeepPolling(Thread& thread);

  // Nothing here damages the database, so until it is rewound any warning is a false alarm.
  void Warn(absl::string_view sentence) override;
  void TookOver(registry::MatchId /*match*/) override { ++world_.witness.tally["takeovers"]; }

  World& world_;
  Process& process_;
  Thread log_;
  Thread ticks_;
  Thread runners_;
  std::unique_ptr<registry::Store> history_;
  std::unique_ptr<registry::Store> inspection_;
  registry::Dispatcher dispatcher_;
  registry::Hosting hosting_;
  registry::RunnerDesk runner_desk_;
};

}  // namespace darkforest::simulation
