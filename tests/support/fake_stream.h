#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/base/check.h"
#include "common/game/stream.h"
#include "tests/support/fake_scheduler.h"

namespace darkforest {

// Both ends of a stream: a service gets the Stream, and the test plays its caller.
template <typename Request, typename Response>
class FakeStream : public Stream,
                   public std::enable_shared_from_this<FakeStream<Request, Response>> {
 public:
  FakeStream(FakeScheduler& scheduler, std::optional<Bytes32> token_hash)
      : scheduler_(scheduler), caller_{.token_hash = token_hash} {}

  void Say(Request request) {
    said_.push_back(std::move(request));
    Later(&FakeStream::Deliver);
  }

  void HangUp() {
    if (std::exchange(status, absl::CancelledError()) == std::nullopt && on_closed_) on_closed_();
  }

  // While the caller is not reading, whatever is written counts as unsent.
  void StopReading() { reading_ = false; }
  void ResumeReading() {
    reading_ = true;
    unsent_ = 0;
    Later(&FakeStream::Drained);
  }

  // How many of the caller's messages the service has not taken.
  size_t unread() const { return said_.size(); }

  // All that was written, and when.
  std::vector<Response> heard;
  std::vector<absl::Time> heard_at;
  // Those of `heard` that came already serialized.
  std::vector<SharedBytes> shared;
  // Runs as each message is written.
  std::function<void(const Response&)> on_heard;
  // Present once the stream is over.
  std::optional<absl::Status> status;

  const Caller& caller() const override { return caller_; }
  void Write(const google::protobuf::Message& message) override {
    if (!open()) return;
    heard.push_back(static_cast<const Response&>(message));
    heard_at.push_back(scheduler_.Now());
    if (!reading_) ++unsent_;
    if (on_heard) on_heard(heard.back());
  }
  void Write(SharedBytes bytes) override {
    Response message;
    DF_CHECK(message.ParseFromString(*bytes));
    shared.push_back(std::move(bytes));
    Write(message);
  }
  size_t unsent() const override { return unsent_; }
  void Read() override {
    asked_ = true;
    Later(&FakeStream::Deliver);
  }
  void Finish(const absl::Status& ending) override {
    if (open()) status = ending;
  }
  bool open() const override { return !status.has_value(); }
  void OnReadsDone(std::function<void()> /*callback*/) override {}
  void OnDrained(std::function<void()> callback) override { on_drained_ = std::move(callback); }
  void OnClosed(std::function<void()> on_closed) override { on_closed_ = std::move(on_closed); }

 private:
  void SetOnMessage(std::function<void(google::protobuf::Message&)> callback) override {
    on_message_ = std::move(callback);
  }

  void Later(void (FakeStream::*step)()) {
    scheduler_.After(absl::ZeroDuration(), [self = this->shared_from_this(), step] {
      if (self->open()) std::invoke(step, *self);
    });
  }

  void Deliver() {
    if (!asked_ || said_.empty()) return;
    asked_ = false;
    Request request = std::move(said_.front());
    said_.pop_front();
    on_message_(request);
  }

  void Drained() {
    if (on_drained_) on_drained_();
  }

  FakeScheduler& scheduler_;
  Caller caller_;
  std::deque<Request> said_;
  bool asked_ = false;
  bool reading_ = true;
  size_t unsent_ = 0;
  std::function<void(google::protobuf::Message&)> on_message_;
  std::function<void()> on_drained_;
  std::function<void()> on_closed_;
};

}  // namespace darkforest
