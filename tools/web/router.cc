#include "tools/web/router.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "tools/web/files.h"
#include "tools/web/messages.h"

namespace darkforest::web {
namespace {

std::optional<Call> CallOf(const Route& route, const std::shared_ptr<http::Exchange>& exchange) {
  const std::string line = absl::StrCat(exchange->request().method, " ", exchange->request().path);
  const auto wanted = absl::StrSplit(route.pattern, '/');
  const auto given = absl::StrSplit(line, '/');
  Call call = {exchange};
  const auto fits = [&call](absl::string_view pattern, absl::string_view part) {
    if (pattern == "{season}") return absl::SimpleAtoi(part, &call.season);
    if (pattern == "{match}") return absl::SimpleAtoi(part, &call.match);
    return pattern == part;
  };
  if (!std::equal(wanted.begin(), wanted.end(), given.begin(), given.end(), fits)) return {};
  return call;
}

void Reply(const Route& route, const Call& call, Answer answer) {
  std::optional<http::Response> response =
      answer.ok() ? *std::move(answer) : RefusalResponse(answer.status());
  if (!response) return;
  if (route.shared) response->headers.emplace_back("Access-Control-Allow-Origin", "*");
  call.exchange->Respond(*std::move(response));
}

}  // namespace

Router::Router(std::vector<Route> routes)
    : routes_(std::move(routes)),
      lanes_{ThreadPool({.most_threads = 32, .most_waiting = 10'000}),
             ThreadPool({.most_threads = 1024, .most_waiting = 10'000}),
             ThreadPool({.most_threads = 4, .most_waiting = 200}),
             ThreadPool({.most_threads = 4, .most_waiting = 2000}),
             ThreadPool({.most_threads = 1, .most_waiting = 16}),
             ThreadPool({.most_threads = 2, .most_waiting = 32})} {
  for (ThreadPool& lane : lanes_) lane.Start({});
}

void Router::Handle(const std::shared_ptr<http::Exchange>& exchange) {
  for (const Route& route : routes_) {
    const std::optional<Call> call = CallOf(route, exchange);
    if (!call) continue;
    const bool takes_files = route.lane == Lane::kUploads || route.lane == Lane::kBots;
    if (!takes_files && call->request().body.size() > limits::kWebJsonBytes) {
      return Reply(route, *call,
                   Refusal(absl::StatusCode::kInvalidArgument, "request_too_large",
                           "this request may have at most ", limits::kWebJsonBytes, " bytes"));
    }
    ThreadPool& lane = lanes_[static_cast<size_t>(route.lane)];
    if (!lane.full())
      return lane.Post([&route, call] { Reply(route, *call, route.handler(*call)); });
    return Reply(route, *call,
                 Refusal(absl::StatusCode::kResourceExhausted, "busy",
                         "too many requests are waiting; try again in a moment"));
  }
  exchange->Respond(FileResponse(exchange->request()));
}

}  // namespace darkforest::web
