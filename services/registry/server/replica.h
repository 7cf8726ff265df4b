#pragma once

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "common/game/limits.h"
#include "common/rpc/rpc_server.h"
#include "common/system/thread_pool.h"
#include "services/registry/calls/dispatcher.h"
#include "services/registry/calls/runner_desk.h"
#include "services/registry/leases/hosting.h"
#include "services/registry/server/ctfd_lookups.h"
#include "services/registry/server/event_feeds.h"
#include "services/registry/server/monitor.h"
#include "services/registry/server/uploads.h"
#include "services/registry/store/database.h"

namespace darkforest::registry {

// What stands behind the RPCs: five threads, each with its own connection to the database, so that
// none delays another. They run the dispatcher, store ticks, attend to runners, read events for
// watchers, and read history and replays. The server's loop only passes calls to them, and never
// blocks.
class Replica {
 public:
  // Loads the seasons, and writes nothing. It sets `options.background_reader`.
  Replica(RpcServer& server, Database& database, DispatcherOptions options);
  // The server must have stopped.
  ~Replica();

  // Starts the threads. They note that a registry is running, so the server must be listening.
  void Start();

  // Any thread may call these four. A call that would wait too long is refused with `overloaded`.
  void Submit(std::unique_ptr<Call> call);

  template <typename Request, typename Response>
  void SubmitToDispatcher(Request request, Done<Response> done) {
    Pass(log_.thread, dispatcher_, std::move(request), std::move(done));
  }

  template <typename Request, typename Response>
  void SubmitToHosting(Request request, Done<Response> done) {
    if (log_monitor_.too_old()) return done(TooOld());
    Pass(ticks_.thread, hosting_, std::move(request), std::move(done));
  }

  template <typename Request, typename Response>
  void SubmitToRunnerDesk(Request request, Done<Response> done) {
    if (log_monitor_.too_old()) return done(TooOld());
    Pass(runners_.thread, runner_desk_, std::move(request), std::move(done));
  }

  Uploads& uploads() { return uploads_; }
  EventFeeds& feeds() { return feeds_; }
  CtfdLookups& ctfd() { return ctfd_; }

 private:
  struct Lane {
    explicit Lane(Database& database) : store(database.Connect()) {}
    BackgroundReader Reader();

    const std::unique_ptr<Store> store;
    ThreadPool thread{{.most_waiting = limits::kQueuedCalls}};
  };

  template <typename Taker, typename Request, typename Response>
  static void Pass(ThreadPool& thread, Taker& taker, Request request, Done<Response> done) {
    if (thread.full()) return done(Overloaded());
    thread.Post([&taker, request = std::move(request), done = std::move(done)]() mutable {
      taker.Submit(std::move(request), std::move(done));
    });
  }

  static absl::Status TooOld();
  void PostCall(std::unique_ptr<Call> call);

  // Whether the database can have no other replica.
  const bool alone_;
  Lane log_;
  Lane ticks_;
  Lane runners_;
  Lane watching_;
  Lane history_;
  EventFeeds feeds_;
  Monitor log_monitor_;
  Monitor tick_monitor_;
  Monitor runner_monitor_;
  Hosting hosting_;
  RunnerDesk runner_desk_;
  Dispatcher dispatcher_;
  CtfdLookups ctfd_;
  Uploads uploads_;
};

}  // namespace darkforest::registry
