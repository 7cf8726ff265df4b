#include "tools/runner/host_link.h"

#include <memory>
#include <utility>

#include "common/base/status.h"

namespace darkforest::runner {

HostLink::HostLink(std::string address, ClientOptions options, OnResponse on_response)
    : reader_([this, address = std::move(address), options = std::move(options),
               on_response = std::move(on_response)](const std::stop_token& stop) mutable {
        options.stop = stop;
        status_ = Read(address, options, on_response);
        on_response(std::nullopt);
      }) {}

void HostLink::Send(const v1::RunMatchesRequest& request) {
  {
    const std::lock_guard lock(mutex_);
    (request_ ? *request_ : request_.emplace()).MergeFrom(request);
  }
  has_request_.notify_one();
}

absl::Status HostLink::Read(const std::string& address, const ClientOptions& options,
                            const OnResponse& on_response) {
  DF_ASSIGN_OR_RETURN(const MatchClient host, MatchClient::Connect(address, options));
  const std::unique_ptr<RunMatchesStream> stream = host.RunMatches();
  {
    const std::jthread writer([&](const std::stop_token& stop) { Write(*stream, stop); });
    for (v1::RunMatchesResponse response; stream->Read(response);) {
      on_response(std::exchange(response, {}));
    }
  }
  return stream->Finish();
}

void HostLink::Write(RunMatchesStream& stream, const std::stop_token& stop) {
  std::optional<v1::RunMatchesRequest> request;
  do {
    std::unique_lock lock(mutex_);
    has_request_.wait(lock, stop, [this] { return request_.has_value(); });
    request = std::exchange(request_, std::nullopt);
  } while (request && stream.Write(*request));
}

}  // namespace darkforest::runner
