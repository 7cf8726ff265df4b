#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/http/server.h"
#include "common/system/thread_pool.h"

namespace darkforest::web {

// Each kind of work has threads of its own, so that a backlog of one kind delays no other.
enum class Lane {
  // Quick calls to the registry.
  kReads,
  // Calls that may wait for the sequencer or for CTFd.
  kWrites,
  // Whole tables and files.
  kExports,
  // Playing the registry's replays.
  kReplays,
  // Playing replays that anyone may have made.
  kUploads,
  // Unpacking bots.
  kBots,
};

// A request that has found its route.
struct Call {
  const http::Request& request() const { return exchange->request(); }

  std::shared_ptr<http::Exchange> exchange;
  // From the path; 0 if it has none.
  uint32_t season = 0;
  uint32_t match = 0;
};

// The response; or nothing, from a handler that has begun a stream.
using Answer = absl::StatusOr<std::optional<http::Response>>;

struct Route {
  // Such as "GET /api/seasons/{season}/matches/{match}".
  std::string pattern;
  Lane lane;
  // Runs on a thread of the lane.
  std::function<Answer(const Call&)> handler;
  // Whether scripts on other sites may read the response.
  bool shared = false;
};

// Hands each request to its route, or else to the embedded files.
class Router {
 public:
  explicit Router(std::vector<Route> routes);

  // Never blocks. A request whose lane is full is refused with `busy`.
  void Handle(const std::shared_ptr<http::Exchange>& exchange);

 private:
  const std::vector<Route> routes_;
  // In the order of Lane.
  std::array<ThreadPool, 6> lanes_;
};

}  // namespace darkforest::web
