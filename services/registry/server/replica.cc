#include "services/registry/server/replica.h"

#include <malloc.h>

#include <algorithm>
#include <functional>

#include "services/registry/calls/calls.h"

namespace darkforest::registry {
namespace {

// Streams must see another replica's write within 100 ms.
constexpr absl::Duration kPollAmongReplicas = absl::Milliseconds(40);
// A registry that is alone polls only when something may fall due with time, and its log's thread
// no more often than this.
constexpr absl::Duration kPollBusyLog = absl::Milliseconds(250);

DispatcherOptions WithBackgroundReader(DispatcherOptions options,
                                       BackgroundReader background_reader) {
  options.background_reader = std::move(background_reader);
  return options;
}

}  // namespace

Replica::Replica(RpcServer& server, Database& database, DispatcherOptions options)
    : alone_(!database.shared()),
      log_(database),
      ticks_(database),
      runners_(database),
      watching_(database),
      history_(database),
      feeds_(server.loop(), watching_.Reader()),
      log_monitor_(server, feeds_, "events", {&ticks_.thread, &runners_.thread}),
      tick_monitor_(server, feeds_, "ticks", {&log_.thread, &runners_.thread}),
      runner_monitor_(server, feeds_, "runners", {}),
      hosting_(
          *ticks_.store, tick_monitor_, options.admin_token_hash,
          [this](auto write, auto done) {
            PostCall(MakeFinishCall(std::move(write), std::move(done)));
          },
          alone_),
      runner_desk_(*runners_.store, runner_monitor_, std::bind_front(&Replica::PostCall, this)),
      dispatcher_(*log_.store, log_monitor_,
                  WithBackgroundReader(std::move(options), history_.Reader())),
      uploads_(std::bind_front(&Replica::Submit, this)) {
  // If this fails, so will the first poll, which reports it.
  dispatcher_.Refresh().IgnoreError();
  // Loading a large season frees about as much memory as it keeps.
  malloc_trim(0);
}

void Replica::Start() {
  const auto keep_log = [this] {
    dispatcher_.Work();
    return dispatcher_.has_work();
  };
  const auto store_ticks = [this] {
    hosting_.Work();
    return false;
  };
  const auto attend_to_runners = [this] {
    runner_desk_.Work();
    return false;
  };
  const auto when_due = [this](const auto& part, absl::Duration least = {}) {
    return [this, &part, least] {
      return alone_ ? std::max(part.quiet_for(), least) : kPollAmongReplicas;
    };
  };
  log_.thread.Start({.work = keep_log,
                     .poll = [this] { dispatcher_.Poll(); },
                     .poll_every = when_due(dispatcher_, kPollBusyLog),
                     .gathers = true});
  ticks_.thread.Start(
      {.work = store_ticks, .poll = [this] { hosting_.Poll(); }, .poll_every = when_due(hosting_)});
  runners_.thread.Start({.work = attend_to_runners,
                         .poll = [this] { runner_desk_.Poll(); },
                         .poll_every = when_due(runner_desk_)});
  watching_.thread.Start({});
  history_.thread.Start({});
}

Replica::~Replica() {
  ctfd_.Stop();
  uploads_.Stop();
  for (Lane* lane : {&ticks_, &runners_, &log_, &watching_, &history_}) lane->thread.Stop();
}

void Replica::Submit(std::unique_ptr<Call> call) {
  log_.thread.full() ? call->Refuse(Overloaded()) : PostCall(std::move(call));
}

absl::Status Replica::TooOld() {
  return Refusal(absl::StatusCode::kUnavailable, "too_old",
                 "a newer darkforest has written to the database; upgrade this registry");
}

void Replica::PostCall(std::unique_ptr<Call> call) {
  log_.thread.Post(
      [this, call = std::move(call)]() mutable { dispatcher_.Submit(std::move(call)); });
}

BackgroundReader Replica::Lane::Reader() {
  return [this](std::function<void(Store&)> read) {
    if (thread.full()) return Overloaded();
    thread.Post([this, read = std::move(read)] { read(*store); });
    return absl::OkStatus();
  };
}

}  // namespace darkforest::registry
