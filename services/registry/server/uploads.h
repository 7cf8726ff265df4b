#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

#include "common/system/thread_pool.h"
#include "darkforest/v1/submission_service.pb.h"
#include "services/registry/calls/call.h"
#include "services/registry/calls/runner_desk.h"

namespace darkforest::registry {

// Takes each Submit through its steps. It hashes and packs files on a thread of its own.
class Uploads {
 public:
  explicit Uploads(RunnerDesk::Dispatch dispatch) : dispatch_(std::move(dispatch)) {
    thread_.Start({});
  }

  // Refuses with `overloaded` if those under way take too much memory. Any thread may call.
  void Submit(const Caller& caller, v1::SubmitRequest request, Done<v1::SubmitResponse> done);

  void Stop() { thread_.Stop(); }

 private:
  const RunnerDesk::Dispatch dispatch_;
  std::atomic<size_t> bytes_under_way_ = 0;
  ThreadPool thread_{{.most_threads = 1}};
};

}  // namespace darkforest::registry
