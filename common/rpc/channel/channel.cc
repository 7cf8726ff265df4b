#include "common/rpc/channel/channel.h"

#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/synchronization/mutex.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/system/files.h"
#include "common/system/host_port.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "grpcpp/support/channel_arguments.h"

namespace darkforest {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsFor(const HostPort& server) {
  const std::string ca_file = Variable("DARKFOREST_CA_FILE");
  if (ca_file.empty()) {
    const bool plaintext = server.IsLoopback() || Variable("DARKFOREST_PLAINTEXT") == "1";
    return plaintext ? grpc::InsecureChannelCredentials() : grpc::SslCredentials({});
  }
  const absl::StatusOr<std::string> roots = ReadFile(ca_file);
  if (!roots.ok() || !absl::StrContains(*roots, "-----BEGIN CERTIFICATE-----")) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_tls", "DARKFOREST_CA_FILE: ",
                   roots.ok() ? ca_file + " holds no PEM certificate"
                              : std::string(SentenceOf(roots.status())));
  }
  return grpc::SslCredentials({.pem_root_certs = *roots});
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(absl::string_view address,
                                                           const ChannelOptions& options) {
  TuneGrpcProcess();
  DF_ASSIGN_OR_RETURN(const HostPort server, HostPort::Parse(address));
  DF_ASSIGN_OR_RETURN(const auto credentials, options.plaintext ? grpc::InsecureChannelCredentials()
                                                                : CredentialsFor(server));

  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(limits::kHostingMessageBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // A restarted pod keeps its name but not its address, and the default waits 30 s to look again.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  // Newer releases ignore that, and wait a minute unless given this.
  arguments.SetInt("grpc.http2.ping_timeout_ms", 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Probing the bandwidth would cost the server a ping and its answer for most views.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, !server.IsLoopback());
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, options.own_connection);
  // Callers retry for themselves, and gRPC's own retries cost a copy of every call's state.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // The scheme keeps a host named "unix" from being taken for one.
  return grpc::CreateCustomChannel("dns:///" + server.ToString(), credentials, arguments);
}

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

void TuneGrpcProcess() { absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore); }

}  // namespace darkforest
