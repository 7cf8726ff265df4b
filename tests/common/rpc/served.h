#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "common/game/token.h"
#include "common/rpc/channel/channel.h"
#include "common/rpc/log.h"
#include "common/rpc/rpc_server.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest {

inline const std::string kAdminToken(64, 'a');
inline const std::string kHostToken(64, 'b');
inline const std::string kPlayerToken(64, 'c');

// A server on a free port. A test adds its handlers and then calls Start.
class Served : public testing::Test {
 protected:
  Served() {
    SetUpLog(LogFormat::kText, LogLevel::kError);
    server_ = RpcServer::Create({.listen = {.listen = "127.0.0.1:0"},
                                 .admin_token_hash = *HashToken(kAdminToken),
                                 .host_token_hash = *HashToken(kHostToken)})
                  .value();
  }

  std::shared_ptr<grpc::Channel> Start() {
    EXPECT_THAT(server_->Start(), IsOk());
    return OpenChannel(server_->address()).value();
  }

  static std::unique_ptr<grpc::ClientContext> As(const std::string& token) {
    auto context = std::make_unique<grpc::ClientContext>();
    context->set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(1));
    if (!token.empty()) context->AddMetadata("authorization", "Bearer " + token);
    return context;
  }

  std::unique_ptr<RpcServer> server_;
};

}  // namespace darkforest
