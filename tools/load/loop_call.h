#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/rpc/channel/channel.h"
#include "common/rpc/event_loop.h"
#include "google/protobuf/message.h"

namespace darkforest::load {

// The loop, server and token of a call. The token is empty before a player has registered.
struct Line {
  EventLoop& loop;
  std::shared_ptr<grpc::Channel> channel;
  std::string token;
};

// A call made on an event loop, of the RPC that takes its first message. It owns itself, and is
// gone once `on_end` has run or the loop has stopped. Use it on the loop's thread only.
class LoopCall {
 public:
  enum class Kind { kUnary, kStream };

  struct Listener {
    // Holds each message while `on_message` runs.
    google::protobuf::Message* message;
    std::function<void()> on_message;
    std::function<void(const absl::Status&)> on_end;
  };

  static LoopCall* Open(const Line& line, Kind kind, const google::protobuf::Message& first,
                        Listener listener);

  // Replaces any message that is still waiting for an earlier write to finish.
  virtual void Write(const google::protobuf::Message& message) = 0;

 protected:
  ~LoopCall() = default;
};

// A unary call, with a deadline.
template <typename Response>
void Ask(const Line& line, const google::protobuf::Message& request,
         const std::function<void(const absl::StatusOr<Response>&)>& done) {
  const auto response = std::make_shared<Response>();
  const auto on_end = [response, done](const absl::Status& status) {
    status.ok() ? done(std::move(*response)) : done(status);
  };
  LoopCall::Open(line, LoopCall::Kind::kUnary, request, {response.get(), [] {}, on_end});
}

}  // namespace darkforest::load
