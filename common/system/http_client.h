#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace darkforest {

struct HttpRequest {
  std::string url;
  // Each as "Name: value".
  std::vector<std::string> headers;
  // With a body the request is a POST, and otherwise a GET.
  std::optional<std::string> body;
  absl::Duration timeout = absl::Seconds(10);
  // Ends the request within a second.
  std::stop_token stop;
};

struct HttpReply {
  int status = 0;
  // Those that it set, as the value of a Cookie header.
  std::string cookies;
  std::string body;
  // For a message about the reply: empty, or " (through the proxy ...)".
  std::string route;
};

// Makes one request and waits for its reply, from any thread. It follows no redirect, so a token in
// a header goes only where it was meant to. Any status is a reply; having none is kUnavailable.
// It goes through the proxy that Proxy::For gives.
absl::StatusOr<HttpReply> Fetch(const HttpRequest& request);

}  // namespace darkforest
