#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "boost/asio/io_context.hpp"
#include "common/http/server.h"

namespace darkforest::http {

class Connection;

// Carries each call, from any thread, to a connection on the server's thread.
class PostedExchange final : public Exchange {
 public:
  PostedExchange(Request request, std::shared_ptr<boost::asio::io_context> io,
                 std::weak_ptr<Connection> connection)
      : request_(std::move(request)), io_(std::move(io)), connection_(std::move(connection)) {}

  // Ends what nobody can carry on any more, so that the client does not wait for ever.
  ~PostedExchange() override;

  const Request& request() const override { return request_; }
  void Respond(Response response) override;
  void BeginStream(Response head, std::function<void()> on_closed) override;
  void Send(std::shared_ptr<const std::string> chunk) override;
  void EndStream() override;

 private:
  enum class Stage { kUnanswered, kStreaming, kOver };

  bool Advance(Stage from, Stage to) { return stage_.compare_exchange_strong(from, to); }

  // Runs `action`, or `if_gone` if the connection is no more.
  void Post(std::function<void(Connection&)> action, std::function<void()> if_gone = nullptr);

  const Request request_;
  const std::shared_ptr<boost::asio::io_context> io_;
  const std::weak_ptr<Connection> connection_;
  std::atomic<Stage> stage_ = Stage::kUnanswered;
};

}  // namespace darkforest::http
