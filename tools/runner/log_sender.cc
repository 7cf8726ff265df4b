#include "tools/runner/log_sender.h"

#include <utility>

#include "common/rpc/log.h"

namespace darkforest::runner {
namespace {

constexpr absl::Duration kSendLogsEvery = absl::Milliseconds(250);
constexpr size_t kLogBatchBytes = 256 << 10;
constexpr int kLogsInBatch = 500;
constexpr size_t kWaitingLogBytes = 32 << 20;

}  // namespace

LogSender::LogSender(const RegistryClient& registry)
    : registry_(registry), thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void LogSender::Add(v1::SeatLog log) {
  const std::lock_guard lock(mutex_);
  waiting_bytes_ += log.ByteSizeLong();
  waiting_.push_back(std::move(log));
  for (; waiting_bytes_ > kWaitingLogBytes; waiting_.pop_front()) {
    waiting_bytes_ -= waiting_.front().ByteSizeLong();
  }
}

bool LogSender::FillBatch(v1::StoreBotLogsRequest& batch) {
  const std::lock_guard lock(mutex_);
  size_t bytes = batch.ByteSizeLong();
  while (!waiting_.empty() && bytes < kLogBatchBytes && batch.logs_size() < kLogsInBatch) {
    const size_t size = waiting_.front().ByteSizeLong();
    bytes += size;
    waiting_bytes_ -= size;
    *batch.add_logs() = std::move(waiting_.front());
    waiting_.pop_front();
  }
  return !batch.logs().empty();
}

void LogSender::Run(const std::stop_token& stop) {
  v1::StoreBotLogsRequest batch;
  for (bool last = false; !last;) {
    last = !SleepUnlessStopped(kSendLogsEvery, stop);
    ClientOptions options = registry_.options();
    options.patience = absl::ZeroDuration();
    // The last logs get a brief try of their own, since the process is about to exit.
    options.stop = last ? std::stop_token() : stop;
    if (last) options.timeout = absl::Seconds(1);
    while (FillBatch(batch)) {
      const absl::Status status = registry_.With(options).StoreBotLogs(batch).status();
      if (IsTransient(status)) break;
      if (!status.ok()) LogWarning("some bots' logs were refused: ", status.message());
      batch.Clear();
    }
  }
}

}  // namespace darkforest::runner
