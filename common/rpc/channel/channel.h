#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace grpc {
class Channel;
class Status;
}  // namespace grpc

namespace darkforest {

struct ChannelOptions {
  // Whether to open a connection even if this process has one to the same address.
  bool own_connection = false;
  // Whether to speak plaintext whatever the address and the environment say.
  bool plaintext = false;
};

// A channel to "host:port", which connects on first use and again within a second of a loss.
//
// It speaks plaintext to a loopback address and TLS to any other, unless the environment has
// DARKFOREST_CA_FILE (TLS everywhere, trusting that file) or DARKFOREST_PLAINTEXT=1. Refuses with
// `invalid_address` or `invalid_tls`.
absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(absl::string_view address,
                                                           const ChannelOptions& options = {});

grpc::Status ToGrpc(const absl::Status& status);
absl::Status FromGrpc(const grpc::Status& status);

// Turns off Abseil's deadlock detection, which is on in some builds and slows every call. Whatever
// makes a channel or a server calls it.
void TuneGrpcProcess();

}  // namespace darkforest
