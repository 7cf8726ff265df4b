#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "common/http/server.h"
#include "google/protobuf/message.h"

namespace darkforest::web {

// One server-sent event, whose data is `message` as JSON.
std::string EventText(absl::string_view name, const google::protobuf::Message& message);

// A response that carries server-sent events, the first of them being `events`.
http::Response EventResponse(std::string events);

// Server-sent events for viewers who may all see the same thing. Each event is written once and
// shared. It replaces the last one of its name, so a newcomer catches up with the latest of each.
// Any thread may call.
class Broadcast : public std::enable_shared_from_this<Broadcast> {
 public:
  // Begins the viewer's stream. `token` is theirs, or empty for a public stream. Returns false,
  // having done nothing, once the broadcast is closed.
  bool Join(const std::shared_ptr<http::Exchange>& viewer, std::string token);

  void Publish(absl::string_view name, const google::protobuf::Message& message);

  // The distinct tokens of the viewers.
  std::set<std::string> Tokens() const;

  // Ends the streams of the viewers who joined with `token`.
  void Expel(const std::string& token);

  // Ends every stream, for good.
  void Close();

  // Closes it if it has had no viewer for `span`. Returns whether it is closed.
  bool CloseIfEmptyFor(absl::Duration span);

  size_t viewers() const;

 private:
  void Leave(const std::weak_ptr<http::Exchange>& viewer);

  mutable std::mutex mutex_;
  // Each viewer, and the token that they joined with.
  std::map<std::shared_ptr<http::Exchange>, std::string> viewers_;
  // The name and text of the latest event of each name, in the order of publishing.
  std::vector<std::pair<std::string, std::shared_ptr<const std::string>>> latest_;
  absl::Time last_left_ = absl::InfiniteFuture();
  bool closed_ = false;
};

}  // namespace darkforest::web
