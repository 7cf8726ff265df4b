#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "clients/cpp/client_options.h"
#include "darkforest/v1/match_service.pb.h"
#include "darkforest/v1/runner_match_service.pb.h"

namespace darkforest {

class Connection;

// A call with messages both ways. One thread may read while another writes. Destroying it cancels
// the call.
template <typename Request, typename Response>
class TwoWayStream {
 public:
  virtual ~TwoWayStream() = default;

  // Each blocks, and returns false once the call is over.
  virtual bool Write(const Request& request) = 0;
  virtual bool Read(Response& response) = 0;

  // How the call ended. Call it once, after Read has returned false.
  virtual absl::Status Finish() = 0;

  // Ends the call, and so any wait in Read or Write. Any thread may call.
  virtual void Cancel() = 0;
};

using PlayStream = TwoWayStream<v1::PlayRequest, v1::PlayResponse>;
using PracticeStream = TwoWayStream<v1::PracticeRequest, v1::PracticeResponse>;
using RunMatchesStream = TwoWayStream<v1::RunMatchesRequest, v1::RunMatchesResponse>;

// The match service's calls, each tried once. Any thread may call, and copies share one connection.
class MatchClient {
 public:
  // `address` is "host:port". The options about seasons, receipts and time do not apply.
  static absl::StatusOr<MatchClient> Connect(absl::string_view address, ClientOptions options = {});

  std::unique_ptr<PlayStream> Play() const;
  std::unique_ptr<PracticeStream> Practice() const;
  std::unique_ptr<RunMatchesStream> RunMatches() const;

  // Gives `on_message` each message of the stream, keep-alives included, until the stream ends or
  // `on_message` fails.
  absl::Status Watch(const v1::WatchRequest& request,
                     const std::function<absl::Status(const v1::WatchResponse&)>& on_message) const;

 private:
  MatchClient(std::shared_ptr<const Connection> connection, ClientOptions options);

  std::shared_ptr<const Connection> connection_;
  ClientOptions options_;
};

}  // namespace darkforest
