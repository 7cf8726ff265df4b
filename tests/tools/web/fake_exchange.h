#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <utility>

#include "common/http/server.h"

namespace darkforest::web {

// Keeps what a browser would have been sent.
struct FakeExchange : http::Exchange {
  const http::Request& request() const override { return asked; }
  void Respond(http::Response given) override { response.set_value(std::move(given)); }
  void BeginStream(http::Response, std::function<void()> on_closed) override { leave = on_closed; }
  void Send(std::shared_ptr<const std::string> chunk) override { received += *chunk; }
  void EndStream() override { ended = true; }

  http::Request asked;
  std::promise<http::Response> response;
  std::function<void()> leave;
  std::string received;
  bool ended = false;
};

}  // namespace darkforest::web
