#pragma once

#include <memory>

#include "common/rpc/listen_options.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_builder.h"

namespace darkforest {

// Replaces those of gRPC's defaults that do not suit a server whose callers are hostile.
void TuneServer(grpc::ServerBuilder& builder, int most_message_bytes);

// TLS from the options' files, which are read again within a second of a change; or plaintext.
std::shared_ptr<grpc::ServerCredentials> ServerCredentialsOf(const ListenOptions& options);

}  // namespace darkforest
