#include "clients/cpp/match_client.h"

#include "clients/cpp/connection.h"
#include "common/base/status.h"
#include "darkforest/v1/match_service.grpc.pb.h"
#include "darkforest/v1/runner_match_service.grpc.pb.h"

namespace darkforest {
namespace {

using MatchStub = v1::MatchService::Stub;

template <typename Request, typename Response, typename Stub = MatchStub>
class GrpcStream : public TwoWayStream<Request, Response> {
 public:
  using Stream = std::unique_ptr<grpc::ClientReaderWriter<Request, Response>>;

  GrpcStream(std::shared_ptr<const Connection> connection, const ClientOptions& options,
             Stream (Stub::*open)(grpc::ClientContext*))
      : connection_(std::move(connection)),
        stub_(connection_->channel()),
        context_(options),
        stream_((stub_.*open)(context_.get())) {}

  ~GrpcStream() override { context_.get()->TryCancel(); }

  bool Write(const Request& request) override { return stream_->Write(request); }
  bool Read(Response& response) override { return stream_->Read(&response); }
  absl::Status Finish() override { return connection_->Explain(stream_->Finish()); }
  void Cancel() override { context_.get()->TryCancel(); }

 private:
  std::shared_ptr<const Connection> connection_;
  Stub stub_;
  CallContext context_;
  Stream stream_;
};

}  // namespace

absl::StatusOr<MatchClient> MatchClient::Connect(absl::string_view address, ClientOptions options) {
  DF_ASSIGN_OR_RETURN(auto connection, Connection::Open("match service", address, options));
  return MatchClient(std::move(connection), std::move(options));
}

MatchClient::MatchClient(std::shared_ptr<const Connection> connection, ClientOptions options)
    : connection_(std::move(connection)), options_(std::move(options)) {}

std::unique_ptr<PlayStream> MatchClient::Play() const {
  return std::make_unique<GrpcStream<v1::PlayRequest, v1::PlayResponse>>(connection_, options_,
                                                                         &MatchStub::Play);
}

std::unique_ptr<PracticeStream> MatchClient::Practice() const {
  return std::make_unique<GrpcStream<v1::PracticeRequest, v1::PracticeResponse>>(
      connection_, options_, &MatchStub::Practice);
}

std::unique_ptr<RunMatchesStream> MatchClient::RunMatches() const {
  using Stub = v1::RunnerMatchService::Stub;
  return std::make_unique<GrpcStream<v1::RunMatchesRequest, v1::RunMatchesResponse, Stub>>(
      connection_, options_, &Stub::RunMatches);
}

absl::Status MatchClient::Watch(
    const v1::WatchRequest& request,
    const std::function<absl::Status(const v1::WatchResponse&)>& on_message) const {
  CallContext context(options_);
  MatchStub stub(connection_->channel());
  return ReadToEnd(*connection_, context, *stub.Watch(context.get(), request), on_message);
}

}  // namespace darkforest
