#include "common/rpc/listen_options.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/http/server.h"
#include "grpcpp/grpcpp.h"

namespace darkforest {
namespace {

// Older releases have published denial-of-service advisories, from CVE-2023-1428 and
// CVE-2023-33953 to CVE-2024-11407.
constexpr std::pair<int, int> kFirstSoundGrpc = {1, 68};

bool GrpcHasAdvisories() {
  const std::string text = GrpcVersion();
  const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(text, '.');
  std::pair<int, int> version;
  return !absl::SimpleAtoi(parts.first, &version.first) ||
         !absl::SimpleAtoi(parts.second, &version.second) || version < kFirstSoundGrpc;
}

template <typename... Pieces>
absl::Status UnsafeListen(const ListenOptions& options, const Pieces&... problem) {
  return Refusal(absl::StatusCode::kFailedPrecondition, "unsafe_listen", options.listen,
                 " is beyond loopback, ", problem...);
}

absl::Status CheckTls(const ListenOptions& options) {
  const auto invalid = [](absl::string_view sentence) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_tls", sentence);
  };
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return invalid("--tls-cert and --tls-key go together; give both");
  }
  if (options.tls_cert.empty()) return absl::OkStatus();
  if (options.plaintext) return invalid("--plaintext contradicts --tls-cert; give one of them");
  return http::CheckCertificate(options.tls_cert, options.tls_key);
}

absl::Status CheckAdvertised(const std::string& advertise) {
  DF_ASSIGN_OR_RETURN(const HostPort address, HostPort::Parse(advertise, /*default_port=*/0));
  if (!address.IsWildcard()) return absl::OkStatus();
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_address", "nobody can connect to ",
                 address.host, "; give the name or address by which players reach this machine");
}

}  // namespace

std::string GrpcVersion() { return grpc::Version(); }

absl::StatusOr<HostPort> CheckListen(const ListenOptions& options) {
  absl::StatusOr<HostPort> address = HostPort::Parse(options.listen);
  DF_RETURN_IF_ERROR(At("--listen", address.status()));
  DF_RETURN_IF_ERROR(CheckTls(options));
  if (!options.advertise.empty()) {
    DF_RETURN_IF_ERROR(At("--advertise", CheckAdvertised(options.advertise)));
  }
  if (!address->IsLoopback() && options.tls_cert.empty() && !options.plaintext) {
    return UnsafeListen(
        options,
        "where others could read tokens; give --tls-cert and --tls-key (or, to `up`, --lan), or "
        "--plaintext if you trust the network or a proxy adds TLS");
  }
  return address;
}

absl::StatusOr<HostPort> CheckGrpcListen(const ListenOptions& options) {
  DF_ASSIGN_OR_RETURN(HostPort address, CheckListen(options));
  if (address.IsLoopback()) return address;
  if (options.advertise.empty()) {
    return UnsafeListen(options, "so give --advertise with the host by which players reach it");
  }
  if (GrpcHasAdvisories() && !options.allow_vulnerable_grpc) {
    return UnsafeListen(options, "and this build's gRPC ", GrpcVersion(),
                        " has published denial-of-service advisories; run the package that "
                        "`./dev package` makes, or give --allow-vulnerable-grpc to go on");
  }
  return address;
}

}  // namespace darkforest
