#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "common/http/server.h"
#include "common/rpc/metrics.h"

namespace darkforest {

// The operations port: /healthz, /readyz and /metrics, in plaintext, on a thread of its own.
// /healthz says only that the process answers, so that a lost database restarts nothing.
class Operations {
 public:
  // Opens the port, unless `listen` is empty. Refuses with `invalid_address` or `cannot_listen`.
  absl::Status Start(const std::string& listen);

  // What /readyz says; true at first. Any thread may call.
  void SetReady(bool ready) { ready_ = ready; }
  bool ready() const { return ready_; }

  Metrics& metrics() { return metrics_; }

 private:
  http::Response Answer(const http::Request& request) const;

  std::atomic<bool> ready_ = true;
  Metrics metrics_;
  std::unique_ptr<http::Server> server_;
};

}  // namespace darkforest
