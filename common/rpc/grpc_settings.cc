#include "common/rpc/grpc_settings.h"

#include "common/game/limits.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/tls_certificate_provider.h"
#include "grpcpp/security/tls_credentials_options.h"

namespace darkforest {

void TuneServer(grpc::ServerBuilder& builder, int most_message_bytes) {
  // Otherwise a second server shares a taken port, and each gets some of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);

  // A message is buffered before its size is checked, so it is the quota that bounds memory if
  // ConnectionWatch does not.
  builder.SetMaxReceiveMessageSize(most_message_bytes);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(limits::kGrpcMemoryBytes));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, limits::kStreamsPerConnection);
  // A small compressed message could inflate past every limit.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  // Newer releases drop calls when 1,000 await the loop, as they do when a round opens.
  builder.AddChannelArgument("grpc.server.max_pending_requests", 50'000);
  builder.AddChannelArgument("grpc.server.max_pending_requests_hard_limit", 100'000);

  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument("grpc.http2.ping_timeout_ms", 20'000);  // Its name in newer releases.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Clients may ping every 5 s, and the network may bring two pings closer.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 4000);

  // Probing the bandwidth costs a ping and its answer for most small messages.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
}

std::shared_ptr<grpc::ServerCredentials> ServerCredentialsOf(const ListenOptions& options) {
  if (options.tls_cert.empty()) return grpc::InsecureServerCredentials();
// Newer releases deprecate these calls for ones that Debian's gRPC lacks.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  grpc::experimental::TlsServerCredentialsOptions tls(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          options.tls_key, options.tls_cert, /*refresh_interval_sec=*/1));
  tls.watch_identity_key_cert_pairs();
#pragma GCC diagnostic pop
  return grpc::experimental::TlsServerCredentials(tls);
}

}  // namespace darkforest
