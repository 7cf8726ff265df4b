#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "tests/simulation/world/memory_database.h"
#include "tests/simulation/world/replica.h"
#include "tests/simulation/world/sabotage.h"
#include "tests/simulation/world/world.h"

namespace darkforest::simulation {

// Null where a replica is down.
using Replicas = std::vector<std::unique_ptr<Replica>>;

// Carries calls to any of the replicas. It loses, repeats and delays calls and replies, and shows
// each reply to the witness as it leaves.
class Network {
 public:
  Network(World& world, MemoryDatabase& database, Replicas& replicas)
      : world_(world), database_(database), replicas_(replicas) {}

  // Runs `arrive` in `to` once, twice or never.
  void Carry(Process& to, const Task& arrive) {
    if (to.cut_off() || world_.Chance(world_.fault_rates.lost_message)) return;
    for (int copies = world_.Chance(world_.fault_rates.repeated_message) ? 2 : 1; copies > 0;
         --copies) {
      const bool slow = world_.Chance(world_.fault_rates.slow_message);
      to.After(world_.UpTo(slow ? absl::Seconds(8) : absl::Milliseconds(20)), arrive);
    }
  }

  // `done` runs once, in `from`, if only for a timeout.
  template <typename Response, typename Request>
  void Call(Process& from, const Caller& caller, Request request, registry::Done<Response> done) {
    const auto call = std::make_shared<Exchange<Request, Response>>(Exchange<Request, Response>{
        from, caller, std::move(request), std::move(done), world_.restored});
    from.After(absl::Seconds(3), [call] { call->Answer(absl::DeadlineExceededError("")); });
    if (!from.cut_off()) Carry(balancer_, [this, call] { Serve(call); });
  }

  // Repeats the call, unchanged, until it has an answer that is no passing failure.
  template <typename Response, typename Request>
  void Insist(Process& from, const Caller& caller, const Request& request,
              const registry::Done<Response>& done) {
    Call<Response>(from, caller, request, [=, this, &from](absl::StatusOr<Response> answer) {
      if (!absl::IsUnavailable(answer.status()) && !absl::IsDeadlineExceeded(answer.status())) {
        return done(std::move(answer));
      }
      from.After(world_.UpTo(absl::Seconds(1)),
                 [=, this, &from] { Insist<Response>(from, caller, request, done); });
    });
  }

 private:
  template <typename Request, typename Response>
  struct Exchange {
    void Answer(const absl::StatusOr<Response>& answer) {
      if (done) std::exchange(done, nullptr)(answer);
    }

    Process& from;
    Caller caller;
    Request request;
    registry::Done<Response> done;
    // A restore breaks every call that is under way.
    bool made_after_restore;
  };

  template <typename Request, typename Response>
  void Serve(const std::shared_ptr<Exchange<Request, Response>>& call) {
    const auto is_broken = [this, call] { return call->made_after_restore != world_.restored; };
    if (is_broken()) return;
    const registry::Done<Response> reply = [=, this](absl::StatusOr<Response> answer) {
      if (is_broken()) return;
      world_.witness.Hear(call->request, answer);
      Carry(call->from, [call, is_broken, answer = std::move(answer)] {
        if (!is_broken()) call->Answer(answer);
      });
    };
    Replica* const replica = replicas_[world_.random.Below(replicas_.size())].get();
    if (replica == nullptr) return reply(absl::UnavailableError("connection refused"));
    if constexpr (std::is_same_v<Request, v1::StoreTicksRequest>) Tamper(database_, call->request);
    replica->Submit(call->caller, call->request, reply);
  }

  World& world_;
  MemoryDatabase& database_;
  Replicas& replicas_;
  Process& balancer_ = world_.NewProcess();
};

}  // namespace darkforest::simulation
