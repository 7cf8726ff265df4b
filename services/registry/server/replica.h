#pragma once

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "common/serving/rpc_server.h"
#include "services/registry/ledger/hosting.h"
#include "services/registry/ledger/ledger.h"
#include "services/registry/server/ctfd_lookups.h"
#include "services/registry/server/event_feeds.h"
#include "services/registry/server/monitor.h"
#include "services/registry/server/worker.h"

namespace darkforest::registry {

// What stands behind the RPCs: three threads, each with its own connection to the database. One
// runs the ledger, one stores ticks, and one reads old events and replays. The server's loop only
// passes calls to them, so nothing that blocks can hold it up.
class Replica {
 public:
  struct Stores {
    std::unique_ptr<Store> log;
    std::unique_ptr<Store> ticks;
    std::unique_ptr<Store> reads;
  };

  // Loads the seasons, and starts the threads. It sets `options.read_aside`.
  Replica(RpcServer& server, Stores stores, LedgerOptions options);
  // The server must have stopped.
  ~Replica();

  // Any thread may call these three. A call that would wait too long is refused with `overloaded`.
  void Submit(std::unique_ptr<Call> call);

  template <typename Request, typename Response>
  void SubmitToLedger(Request request, Done<Response> done) {
    Pass(log_thread_, ledger_, std::move(request), std::move(done));
  }

  template <typename Request, typename Response>
  void SubmitToHosting(Request request, Done<Response> done) {
    Pass(tick_thread_, hosting_, std::move(request), std::move(done));
  }

  EventFeeds& feeds() { return feeds_; }
  CtfdLookups& ctfd() { return ctfd_; }

 private:
  template <typename Taker, typename Request, typename Response>
  static void Pass(Worker& thread, Taker& taker, Request request, Done<Response> done) {
    if (absl::Status room = thread.CheckRoom(); !room.ok()) return done(std::move(room));
    thread.Post([&taker, request = std::move(request), done = std::move(done)]() mutable {
      taker.Submit(std::move(request), std::move(done));
    });
  }

  void PostCall(std::unique_ptr<Call> call);
  LedgerOptions WithReadAside(LedgerOptions options) const;

  const Stores stores_;
  Worker log_thread_;
  Worker tick_thread_;
  Worker read_thread_;
  const ReadAside read_aside_;
  EventFeeds feeds_;
  Monitor log_monitor_;
  Monitor tick_monitor_;
  Hosting hosting_;
  Ledger ledger_;
  CtfdLookups ctfd_;
};

}  // namespace darkforest::registry
