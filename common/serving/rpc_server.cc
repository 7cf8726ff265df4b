#include "common/serving/rpc_server.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>

#include "absl/synchronization/notification.h"
#include "common/channel/channel.h"
#include "common/core/limits.h"
#include "common/core/status.h"
#include "common/serving/dispatcher.h"
#include "common/serving/grpc_settings.h"
#include "common/serving/health_service.h"
#include "common/serving/log.h"
#include "common/serving/operations.h"
#include "common/serving/reflection_service.h"
#include "common/serving/wire.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"

namespace darkforest {
namespace {

// How long callers get to take their last status. An idle client always uses all of it.
constexpr std::chrono::milliseconds kShutdownGrace(400);

size_t MostRequestBytes(const AccessRule& rule) {
  if (rule.method == "HostingService.StoreTicks") return limits::kHostingMessageBytes;
  if (rule.role == v1::ROLE_ADMIN || rule.role == v1::ROLE_HOST) return limits::kRequestBytes;
  // Parsing a large one would delay every live match, and a queue of them would fill the memory.
  if (rule.method == "MatchService.Practice") return limits::kPracticeMessageBytes;
  return limits::kPlayerMessageBytes;
}

class LoopServer final : public RpcServer {
 public:
  LoopServer(RpcServerOptions options, HostPort address, Gate gate)
      : options_(std::move(options)),
        address_(std::move(address)),
        loop_(builder_.AddCompletionQueue()),
        dispatcher_(loop_, std::move(gate), operations_.metrics()) {
    health_.Offer(*this);
    reflection_.Offer(*this);
    // Neither standard knows our keep-alives: an empty health report would say "unknown".
    for (Method& method : methods_) {
      method.keeps_alive = false;
      method.counts_messages = true;
    }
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
  void AddUnary(const google::protobuf::Message& request, UnaryHandler handler) override {
    AddMethod(request, {.on_unary = std::move(handler)});
  }

  void AddStream(const google::protobuf::Message& request, StreamHandler handler) override {
    AddMethod(request, {.on_stream = std::move(handler)});
  }

  void AddMethod(const google::protobuf::Message& request, Method handled) {
    Method& method = methods_.emplace_back(std::move(handled));
    const google::protobuf::MethodDescriptor& rpc = MethodOf(request, /*streams=*/!method.on_unary);
    method.name = absl::StrCat(rpc.service()->name(), ".", rpc.name());
    method.path = PathOf(rpc);
    method.request.reset(request.New());
    method.rule = FindAccessRule(method.name);
    if (options_.players_need_no_token && method.rule && method.rule->role == v1::ROLE_PLAYER) {
      method.rule->role = v1::ROLE_UNSPECIFIED;
    }
    method.most_bytes = MostRequestBytes(method.rule.value_or(AccessRule{}));
    // A series that starts at 0 shows its first call as a rise.
    method.CallsEndedWith(absl::StatusCode::kOk, metrics());

    const std::string service(rpc.service()->full_name());
    services_[service].Add(method);
    health_.AddService(service);
    reflection_.AddService(*rpc.service());
  }

  absl::Status Listen() {
    // gRPC's own refusal has no reason, so it is kept for messages that are far too large.
    const size_t largest = std::ranges::max_element(methods_, {}, &Method::most_bytes)->most_bytes;
    TuneServer(builder_, std::max(static_cast<int>(largest), limits::kRequestBytes));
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
  // gRPC takes a name's other address without a word when one of them is in use.
  if (address.IsLoopback() && !IpAddress::Parse(address.host)) address.host = "127.0.0.1";
  DF_ASSIGN_OR_RETURN(TrustedProxies proxies,
                      TrustedProxies::Parse(options.listen.trusted_proxies));
  Gate gate({options.admin_token_hash, options.host_token_hash, std::move(proxies)});
  TuneGrpcProcess();
  return std::make_unique<LoopServer>(std::move(options), std::move(address), std::move(gate));
}

}  // namespace darkforest
