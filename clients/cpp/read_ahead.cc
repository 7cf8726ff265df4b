#include "clients/cpp/read_ahead.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace darkforest {
namespace {

class ReadAheadStream : public PlayStream {
 public:
  explicit ReadAheadStream(std::unique_ptr<PlayStream> stream)
      : stream_(std::move(stream)), reader_([this] { ReadAll(); }) {}

  ~ReadAheadStream() override { stream_->Cancel(); }

  bool Write(const v1::PlayRequest& request) override { return stream_->Write(request); }
  absl::Status Finish() override { return stream_->Finish(); }
  void Cancel() override { stream_->Cancel(); }

  bool Read(v1::PlayResponse& response) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return over_ || !arrivals_.empty(); });
    if (arrivals_.empty()) return false;
    Arrival arrival = std::move(arrivals_.front());
    arrivals_.pop_front();
    response = std::move(arrival.message);
    if (!response.has_view()) return true;

    v1::View view = std::move(*response.mutable_view());
    if (HasClosed(view.tick())) {
      view.clear_answer_within_ms();
      *response.mutable_history()->add_views() = std::move(view);
    } else {
      const auto waited = std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - arrival.time);
      view.set_answer_within_ms(std::max<int64_t>(view.answer_within_ms() - waited.count(), 0));
      *response.mutable_view() = std::move(view);
    }
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Arrival {
    v1::PlayResponse message;
    Clock::time_point time;
  };

  void ReadAll() {
    for (bool more = true; more; changed_.notify_one()) {
      v1::PlayResponse message;
      more = stream_->Read(message);
      const std::lock_guard lock(mutex_);
      over_ = !more;
      if (more) arrivals_.push_back({std::move(message), Clock::now()});
    }
  }

  bool HasClosed(uint32_t tick) const {
    return std::ranges::any_of(arrivals_, [tick](const Arrival& later) {
      const v1::PlayResponse& message = later.message;
      return message.has_died() || message.has_finished() || message.view().tick() > tick;
    });
  }

  const std::unique_ptr<PlayStream> stream_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Arrival> arrivals_;
  bool over_ = false;
  // Last, so that it is joined first.
  std::jthread reader_;
};

}  // namespace

std::unique_ptr<PlayStream> ReadAhead(std::unique_ptr<PlayStream> stream) {
  return std::make_unique<ReadAheadStream>(std::move(stream));
}

}  // namespace darkforest
