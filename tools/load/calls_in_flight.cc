#include <deque>
#include <functional>
#include <semaphore>
#include <tuple>
#include <type_traits>
#include <utility>

#include "common/base/status.h"
#include "tools/load/load.h"
#include "tools/load/loop_call.h"
#include "tools/load/run.h"

namespace darkforest::load {
namespace {

// Makes a number of calls of one RPC on one connection, with several in flight.
template <typename Request, typename Response>
class CallsInFlight {
 public:
  struct Job {
    size_t calls;
    // The request and the token of the call with that index.
    std::function<std::pair<Request, std::string>(Run&, size_t index)> make;
    std::function<void(Tally&, const Response&)> on_answer;
  };

  CallsInFlight(const Target& target, Job job)
      : registry_(target.registry), job_(std::move(job)), run_{target.season} {}

  absl::StatusOr<v1::LoadReport> Make(uint32_t in_flight, const std::stop_token& stop) {
    DF_ASSIGN_OR_RETURN(channel_, OpenChannel(registry_));
    for (uint32_t i = 0; i < in_flight; ++i) lanes_.emplace_back(*this);
    run_.loop.Post([this] {
      for (Lane& lane : lanes_) SendNext(lane);
    });
    const std::stop_callback on_stop(stop, [this] { over_.release(); });
    run_.loop.Start();
    over_.acquire();
    run_.loop.Stop();
    return run_.tally.Report();
  }

 private:
  // Carries one call at a time.
  struct Lane {
    explicit Lane(CallsInFlight& calls)
        : retry(calls.run_.loop, [this, &calls] { calls.Send(*this); }) {}

    Request request;
    std::string token;
    Timer retry;
  };

  void SendNext(Lane& lane) {
    if (next_ == job_.calls) {
      if (++idle_lanes_ == lanes_.size()) over_.release();
      return;
    }
    std::tie(lane.request, lane.token) = job_.make(run_, next_++);
    Send(lane);
  }

  void Send(Lane& lane) {
    const auto on_reply = [this, &lane](const absl::StatusOr<Response>& reply) {
      if (reply.ok()) {
        job_.on_answer(run_.tally, *reply);
      } else if (ReasonOf(reply.status()) == "wrong_nonce") {
        run_.tally.CountRetry(reply.status());
        return SendWithNewNonce(lane);
      } else if (run_.tally.ShouldRetry(reply.status())) {
        return lane.retry.SetAfter(run_.RetryPause());
      }
      SendNext(lane);
    };
    Ask<Response>({run_.loop, channel_, lane.token}, lane.request, on_reply);
  }

  // A restart of the registry moves every player's nonce.
  void SendWithNewNonce(Lane& lane) {
    const auto on_player = [this, &lane](const absl::StatusOr<v1::GetPlayerResponse>& reply) {
      if constexpr (std::is_same_v<Request, v1::CheckInRequest>) {
        if (reply.ok()) lane.request = run_.NewCheckIn(reply->player().nonce());
      }
      reply.ok() ? Send(lane) : lane.retry.SetAfter(run_.RetryPause());
    };
    Ask<v1::GetPlayerResponse>({run_.loop, channel_, lane.token}, v1::GetPlayerRequest(),
                               on_player);
  }

  const std::string registry_;
  const Job job_;
  Run run_;
  std::shared_ptr<grpc::Channel> channel_;
  std::deque<Lane> lanes_;
  size_t next_ = 0;
  size_t idle_lanes_ = 0;
  std::counting_semaphore<> over_{0};
};

}  // namespace

absl::StatusOr<v1::LoadReport> RegisterPlayers(const Target& target, uint32_t players,
                                               uint32_t in_flight, std::vector<std::string>& tokens,
                                               const std::stop_token& stop) {
  const auto make = [](Run& run, size_t) { return std::pair(run.NewRegistration(), ""); };
  const auto on_answer = [&](Tally& tally, const v1::RegisterResponse& response) {
    ++tally.registered;
    tokens.push_back(response.token());
  };
  return CallsInFlight<v1::RegisterRequest, v1::RegisterResponse>(target,
                                                                  {players, make, on_answer})
      .Make(in_flight, stop);
}

absl::StatusOr<v1::LoadReport> CheckInPlayers(const Target& target,
                                              const std::vector<std::string>& tokens,
                                              uint32_t in_flight, const std::stop_token& stop,
                                              uint64_t nonce) {
  const auto make = [&](Run& run, size_t index) {
    return std::pair(run.NewCheckIn(nonce), tokens[index]);
  };
  const auto on_answer = [](Tally& tally, const v1::CheckInResponse&) { ++tally.check_ins; };
  return CallsInFlight<v1::CheckInRequest, v1::CheckInResponse>(target,
                                                                {tokens.size(), make, on_answer})
      .Make(in_flight, stop);
}

}  // namespace darkforest::load
