#include "common/http/posted_exchange.h"

#include "boost/asio/post.hpp"
#include "common/http/connection.h"

namespace darkforest::http {

PostedExchange::~PostedExchange() {
  Respond({.status = 503, .body = "the request was dropped; try again\n"});
  EndStream();
}

void PostedExchange::Respond(Response response) {
  if (!Advance(Stage::kUnanswered, Stage::kOver)) return;
  Post([response = std::move(response)](Connection& connection) mutable {
    connection.Respond(std::move(response));
  });
}

void PostedExchange::BeginStream(Response head, std::function<void()> on_closed) {
  if (!Advance(Stage::kUnanswered, Stage::kStreaming)) return;
  if (!on_closed) on_closed = [] {};
  Post([head = std::move(head), on_closed](
           Connection& connection) mutable { connection.BeginStream(std::move(head), on_closed); },
       on_closed);
}

void PostedExchange::Send(std::shared_ptr<const std::string> chunk) {
  if (stage_ != Stage::kStreaming) return;
  Post([chunk = std::move(chunk)](Connection& connection) { connection.Send(chunk); });
}

void PostedExchange::EndStream() {
  if (Advance(Stage::kStreaming, Stage::kOver)) Post(&Connection::EndStream);
}

void PostedExchange::Post(std::function<void(Connection&)> action, std::function<void()> if_gone) {
  if (io_->stopped()) return;
  boost::asio::post(*io_,
                    [weak = connection_, action = std::move(action), if_gone = std::move(if_gone)] {
                      if (const std::shared_ptr<Connection> connection = weak.lock()) {
                        action(*connection);
                      } else if (if_gone) {
                        if_gone();
                      }
                    });
}

}  // namespace darkforest::http
