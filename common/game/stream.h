#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "common/game/roles.h"
#include "google/protobuf/message.h"

namespace darkforest {

// A message serialized once, on any thread, to be written to many streams without a copy.
using SharedBytes = std::shared_ptr<const std::string>;

// A server stream or a bidirectional one, which the RPC layer implements. Only the server's loop
// thread may call it. It stays open, held or not, until Finish or until the caller goes, and then
// does nothing. It sends an empty message when it has been quiet for 15 s.
//
// No callback runs inside one of these calls, and none runs after Finish or `on_closed`, so a
// callback may safely capture the stream or an owner who finishes it when destroyed.
class Stream {
 public:
  virtual ~Stream() = default;

  virtual const Caller& caller() const = 0;

  // Queues a message. If limits::kStreamQueueBytes are already waiting, the stream is closed
  // instead, with `slow_reader`.
  virtual void Write(const google::protobuf::Message& message) = 0;
  virtual void Write(SharedBytes message) = 0;

  // How many messages the transport has yet to take. A writer with much to say waits for OnDrained,
  // and one whose news goes stale skips it while this is not 0.
  virtual size_t unsent() const = 0;

  // Asks for the caller's next message, for OnMessage. Nothing is read unasked, so a caller who
  // floods is held back by flow control. Asking twice is asking once.
  virtual void Read() = 0;

  // Sends what is queued and then `status`.
  virtual void Finish(const absl::Status& status) = 0;

  // Frees the stream from the limits on a token's streams, unread messages and the size of a
  // player's message. It is for a part of the system whose token the service has checked.
  virtual void Trust() {}

  // False after Finish or `on_closed`.
  virtual bool open() const = 0;

  // Takes each message that Read asked for. The message is reused once the callback returns.
  template <typename Request>
  void OnMessage(std::function<void(Request&)> callback) {
    SetOnMessage([callback = std::move(callback)](google::protobuf::Message& message) {
      callback(static_cast<Request&>(message));
    });
  }

  // A Read found that the caller will send no more. They may still be listening.
  virtual void OnReadsDone(std::function<void()> callback) = 0;

  // unsent() has fallen to 0.
  virtual void OnDrained(std::function<void()> callback) = 0;

  // The stream is over without Finish: the caller left or broke a limit, or the server is stopping.
  virtual void OnClosed(std::function<void()> on_closed) = 0;

 private:
  virtual void SetOnMessage(std::function<void(google::protobuf::Message&)> callback) = 0;
};

}  // namespace darkforest
