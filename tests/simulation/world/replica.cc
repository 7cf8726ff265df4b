#include "tests/simulation/world/replica.h"

#include <functional>

#include "common/base/status.h"

namespace darkforest::simulation {
namespace {

class SeatWait : public registry::SeatStream {
 public:
  SeatWait(const Process& process, registry::Done<v1::AwaitSeatResponse> done)
      : process_(process), leaves_at_(process.Now() + absl::Seconds(3)), done_(std::move(done)) {}

  void Tell(absl::StatusOr<v1::AwaitSeatResponse> news) override { done_(std::move(news)); }
  bool gone() const override { return process_.Now() >= leaves_at_; }

 private:
  const Process& process_;
  const absl::Time leaves_at_;
  const registry::Done<v1::AwaitSeatResponse> done_;
};

}  // namespace

Replica::Replica(World& world, MemoryDatabase& database, const Task& crash)
    : world_(world),
      process_(world.NewProcess()),
      log_{.store = database.Connect(crash),
           .work =
               [this] {
                 while (dispatcher_.has_work()) dispatcher_.Work();
               },
           .poll = [this] { dispatcher_.Poll(); }},
      ticks_{.store = database.Connect(crash),
             .work = [this] { hosting_.Work(); },
             .poll = [this] { hosting_.Poll(); }},
      runners_{.store = database.Connect(crash),
               .work = [this] { runner_desk_.Work(); },
               .poll = [this] { runner_desk_.Poll(); }},
      history_(database.Connect(crash)),
      inspection_(database.Inspect()),
      dispatcher_(*log_.store, *this, DrawOptions()),
      hosting_(*ticks_.store, *this, Bytes32{},
               [this](const auto& write, const auto& done) {
                 Post(log_,
                      [=, this] { dispatcher_.Submit(registry::MakeFinishCall(write, done)); });
               }),
      runner_desk_(*runners_.store, *this, [this](std::unique_ptr<registry::Call> call) {
        // A task must be copyable.
        const auto held = std::make_shared<std::unique_ptr<registry::Call>>(std::move(call));
        Post(log_, [this, held] { dispatcher_.Submit(std::move(*held)); });
      }) {
  KeepPolling(log_);
  KeepPolling(ticks_);
  if (world.takes_submissions) KeepPolling(runners_);
}

// Batches and the gaps between snapshots are tiny, so that a short season has many of each.
registry::DispatcherOptions Replica::DrawOptions() {
  const auto background_reader = [this](const std::function<void(registry::Store&)>& read) {
    process_.After(world_.UpTo(absl::Milliseconds(20)), [this, read] { read(*history_); });
    return absl::OkStatus();
  };
  return {.seed = world_.random.NextBytes32(),
          .background_reader = background_reader,
          .batch_events = 1 + world_.random.Below(8),
          .snapshot_events = 1 + world_.random.Below(16)};
}

void Replica::Submit(const Caller& caller, const v1::AwaitSeatRequest& request,
                     const registry::Done<v1::AwaitSeatResponse>& done) {
  const auto tell = [=, this](absl::StatusOr<v1::AwaitSeatResponse> news) {
    if (!news.ok() || news->has_seat()) return done(std::move(news));
    world_.witness.HearWait(*inspection_, *caller.token_hash, request, news->waiting());
  };
  Post(log_, [=, this] {
    dispatcher_.Submit(
        registry::MakeCall(caller, request, std::make_shared<SeatWait>(process_, tell)));
  });
}

void Replica::TakeATurn() { Run(world_.Chance(500) ? log_ : ticks_, /*polls=*/true); }

absl::StatusOr<v1::ListStandingsResponse> Replica::Standings() {
  absl::StatusOr<v1::ListStandingsResponse> standings;
  Submit(
      {}, v1::ListStandingsRequest(),
      registry::Done<v1::ListStandingsResponse>([&](const auto& answer) { standings = answer; }));
  Run(log_, /*polls=*/false);
  return standings;
}

void Replica::Post(Thread& thread, Task task) {
  thread.inbox.push_back(std::move(task));
  process_.After(world_.UpTo(absl::Milliseconds(40)),
                 [this, &thread] { Run(thread, /*polls=*/false); });
}

void Replica::Run(Thread& thread, bool polls) {
  if (thread.busy || !process_.running()) return;
  thread.busy = true;
  for (const Task& task : std::exchange(thread.inbox, {})) task();
  thread.work();
  if (polls) thread.poll();
  thread.busy = false;
}

void Replica::KeepPolling(Thread& thread) {
  process_.After(world_.UpTo(absl::Milliseconds(800)), [this, &thread] {
    Run(thread, /*polls=*/true);
    KeepPolling(thread);
  });
}

void Replica::Warn(absl::string_view sentence) {
  if (!world_.rewound) world_.witness.Object("false_alarm", sentence);
}

}  // namespace darkforest::simulation
