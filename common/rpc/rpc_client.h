#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/rpc/channel/channel.h"
#include "common/rpc/event_loop.h"
#include "google/protobuf/message.h"

namespace darkforest {

// Unary calls to one server, made and answered on an event loop. A method is named by its request's
// type. Use it on the loop's thread only. EventLoop::Stop cancels the calls in flight, and neither
// they nor the calls of a destroyed client are answered.
class RpcClient {
 public:
  // `token` goes with every call. Refuses what OpenChannel does. A load balancer shares out
  // connections and not calls, so each connection gives way to a new one after `renew_after`.
  static absl::StatusOr<std::unique_ptr<RpcClient>> Create(
      EventLoop& loop, const std::string& address, const std::string& token,
      ChannelOptions options = {}, absl::Duration renew_after = absl::Seconds(30));

  virtual ~RpcClient() = default;

  // Runs `done` later, never inside this call. While the server cannot be reached, it fails at
  // once.
  template <typename Response>
  void Call(const google::protobuf::Message& request, absl::Duration timeout,
            std::function<void(absl::StatusOr<Response>)> done) {
    auto response = std::make_unique<Response>();
    Response& filled = *response;
    Start(request, timeout, std::move(response),
          [&filled, done = std::move(done)](const absl::Status& status) {
            status.ok() ? done(std::move(filled)) : done(status);
          });
  }

 private:
  virtual void Start(const google::protobuf::Message& request, absl::Duration timeout,
                     std::unique_ptr<google::protobuf::Message> response,
                     std::function<void(const absl::Status&)> done) = 0;
};

}  // namespace darkforest
