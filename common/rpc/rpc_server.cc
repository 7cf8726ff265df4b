#include "common/rpc/rpc_server.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>

#include "absl/synchronization/notification.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/rpc/channel/channel.h"
#include "common/rpc/dispatcher.h"
#include "common/rpc/grpc_settings.h"
#include "common/rpc/health_service.h"
#include "common/rpc/log.h"
#include "common/rpc/operations.h"
#include "common/rpc/reflection_service.h"
#include "common/rpc/wire.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"

namespace darkforest {
namespace {

// How long a shutdown waits for clients to hang up. One that is idle never does so sooner.
constexpr std::chrono::milliseconds kShutdownGrace(400);

class LoopServer final : public RpcServer {
 public:
  LoopServer(RpcServerOptions options, HostPort address, Gate gate)
      : options_(std::move(options)),
        address_(std::move(address)),
        loop_(builder_.AddCompletionQueue()),
        dispatcher_(loop_, std::move(gate), operations_.metrics()) {
    health_.Offer(*this);
    reflection_.Offer(*this);
  }

  ~LoopServer() override { Stop(); }

  absl::Status Start() override {
    DF_RETURN_IF_ERROR(operations_.Start(options_.listen.ops_listen));
    DF_RETURN_IF_ERROR(Listen());
    for (Method& method : methods_) dispatcher_.AwaitCall(method);
    dispatcher_.connections().Start(address_.port);
    loop_.Start();
    LogInfo("listening on ", address());
    return absl::OkStatus();
  }

  void Stop() override {
    if (server_) {
      SetReady(false);
      absl::Notification idle;
      loop_.PostAndWait([&] { dispatcher_.Drain([&idle] { idle.Notify(); }); });
      server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
      idle.WaitForNotification();
    }
    loop_.Stop();
    server_.reset();
  }

  void SetReady(bool ready) override {
    if (operations_.ready() == ready) return;
    operations_.SetReady(ready);
    loop_.Post([this] { health_.SetServing(operations_.ready()); });
  }

  EventLoop& loop() override { return loop_; }
  Metrics& metrics() override { return operations_.metrics(); }
  std::string address() const override { return address_.ToString(); }
  std::string local_address() const override { return absl::StrCat("127.0.0.1:", local_port_); }

  std::string advertised_address() const override {
    return HostPort::Parse(options_.listen.advertise, address_.port).value_or(address_).ToString();
  }

 private:
  void AddMethod(const google::protobuf::Message& request, v1::Role role,
                 const MethodOptions& options, Handler handler) override {
    Method& method = methods_.emplace_back();
    method.options = options;
    method.handler = std::move(handler);
    const auto& rpc = MethodOf(request, method.streams(), options.file);
    const absl::string_view full_name = rpc.full_name();
    method.rule = {full_name.substr(rpc.file()->package().size() + 1), role};
    method.path = PathOf(rpc);
    method.request.reset(request.New());
    if (options.rate_per_peer) method.peer_limit.emplace(*options.rate_per_peer);
    if (options.most_bytes == 0) {
      const bool is_trusted = role == v1::ROLE_ADMIN || role == v1::ROLE_HOST;
      method.options.most_bytes = is_trusted ? limits::kRequestBytes : limits::kPlayerMessageBytes;
    }
    // Prometheus sees the first call as an increase only if the counter was there at 0 before.
    method.CallsEndedWith(absl::StatusCode::kOk, metrics());

    const std::string service(rpc.service()->full_name());
    services_[service].Add(method);
    health_.AddService(service);
    reflection_.AddService(*rpc.service());
  }

  absl::Status Listen() {
    // gRPC's own limit on size is set high, because its refusal has no stable reason.
    size_t largest = limits::kRequestBytes;
    for (const Method& method : methods_) largest = std::max(largest, method.options.most_bytes);
    TuneServer(builder_, static_cast<int>(largest));
    for (auto& [name, service] : services_) builder_.RegisterService(&service);
    int port = 0;
    builder_.AddListeningPort(address(), ServerCredentialsOf(options_.listen), &port);
    if (options_.local_port) {
      builder_.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &local_port_);
    }
    server_ = builder_.BuildAndStart();
    if (!server_) {
      return Refusal(absl::StatusCode::kUnavailable, "cannot_listen", "cannot listen on ",
                     address(),
                     ": the port is already in use, or the address is not this machine's; stop "
                     "what is using it, or choose another");
    }
    address_.port = port;
    return absl::OkStatus();
  }

  const RpcServerOptions options_;
  HostPort address_;
  int local_port_ = 0;
  Operations operations_;
  HealthService health_;
  ReflectionService reflection_;
  std::deque<Method> methods_;
  std::map<std::string, RawService> services_;
  grpc::ServerBuilder builder_;
  EventLoop loop_;
  Dispatcher dispatcher_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Create(RpcServerOptions options) {
  DF_ASSIGN_OR_RETURN(HostPort address, CheckGrpcListen(options.listen));
  // Given "localhost", gRPC would silently listen on only ::1 if the port on 127.0.0.1 is taken.
  if (address.IsLoopback() && !IpAddress::Parse(address.host)) address.host = "127.0.0.1";
  DF_ASSIGN_OR_RETURN(TrustedProxies proxies,
                      TrustedProxies::Parse(options.listen.trusted_proxies));
  Gate gate({options.admin_token_hash, options.host_token_hash, std::move(proxies),
             options.runner_token_hash});
  TuneGrpcProcess();
  return std::make_unique<LoopServer>(std::move(options), std::move(address), std::move(gate));
}

}  // namespace darkforest
