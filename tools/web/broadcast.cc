#include "tools/web/broadcast.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/json.h"

namespace darkforest::web {

std::string EventText(absl::string_view name, const google::protobuf::Message& message) {
  return absl::StrCat("event: ", name, "\ndata: ", ToJson(message), "\n\n");
}

http::Response EventResponse(std::string events) {
  return {.content_type = "text/event-stream",
          .body = std::move(events),
          // X-Accel-Buffering stops nginx from buffering the events.
          .headers = {{"Cache-Control", "no-store"}, {"X-Accel-Buffering", "no"}}};
}

bool Broadcast::Join(const std::shared_ptr<http::Exchange>& viewer, std::string token) {
  const std::lock_guard lock(mutex_);
  if (closed_) return false;
  viewers_.emplace(viewer, std::move(token));
  viewer->BeginStream(EventResponse(""), [self = weak_from_this(), gone = std::weak_ptr(viewer)] {
    if (const std::shared_ptr<Broadcast> broadcast = self.lock()) broadcast->Leave(gone);
  });
  for (const auto& [name, event] : latest_) viewer->Send(event);
  return true;
}

void Broadcast::Publish(absl::string_view name, const google::protobuf::Message& message) {
  const auto event = std::make_shared<const std::string>(EventText(name, message));
  const std::lock_guard lock(mutex_);
  std::erase_if(latest_, [name](const auto& earlier) { return earlier.first == name; });
  latest_.emplace_back(name, event);
  for (const auto& [viewer, token] : viewers_) viewer->Send(event);
}

std::set<std::string> Broadcast::Tokens() const {
  const std::lock_guard lock(mutex_);
  std::set<std::string> tokens;
  for (const auto& [viewer, token] : viewers_) tokens.insert(token);
  return tokens;
}

void Broadcast::Expel(const std::string& token) {
  const std::lock_guard lock(mutex_);
  std::erase_if(viewers_, [&token](const auto& viewer) {
    if (viewer.second == token) viewer.first->EndStream();
    return viewer.second == token;
  });
}

void Broadcast::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (const auto& [viewer, token] : viewers_) viewer->EndStream();
  viewers_.clear();
}

bool Broadcast::CloseIfEmptyFor(absl::Duration span) {
  const std::lock_guard lock(mutex_);
  if (viewers_.empty() && absl::Now() - last_left_ >= span) closed_ = true;
  return closed_;
}

size_t Broadcast::viewers() const {
  const std::lock_guard lock(mutex_);
  return viewers_.size();
}

void Broadcast::Leave(const std::weak_ptr<http::Exchange>& viewer) {
  const std::lock_guard lock(mutex_);
  viewers_.erase(viewer.lock());
  last_left_ = absl::Now();
}

}  // namespace darkforest::web
