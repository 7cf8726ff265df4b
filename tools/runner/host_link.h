#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/status/status.h"
#include "clients/cpp/match_client.h"

namespace darkforest::runner {

// One RunMatches stream, with a thread for each direction, so that a silent match service holds up
// nothing else. Destroying it ends the stream, which hands back its matches.
class HostLink {
 public:
  // Called on the link's thread with each response, and at last with none.
  using OnResponse = std::function<void(std::optional<v1::RunMatchesResponse>)>;

  HostLink(std::string address, ClientOptions options, OnResponse on_response);

  // Adds to the next message. Any thread may call, and it never waits.
  void Send(const v1::RunMatchesRequest& request);

  // Why it ended, once it has.
  const absl::Status& status() const { return status_; }

 private:
  absl::Status Read(const std::string& address, const ClientOptions& options,
                    const OnResponse& on_response);
  void Write(RunMatchesStream& stream, const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any has_request_;
  // The first is empty, and opens the stream.
  std::optional<v1::RunMatchesRequest> request_ = v1::RunMatchesRequest();
  absl::Status status_;
  std::jthread reader_;
};

}  // namespace darkforest::runner
