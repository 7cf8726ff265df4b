#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_replace.h"
#include "darkforest/v1/registry_service.grpc.pb.h"
#include "tests/common/rpc/served.h"

namespace darkforest {
namespace {

class ChannelTest : public Served {
 protected:
  ChannelTest() {
    server_->OnUnary<v1::HeartbeatRequest, v1::HeartbeatResponse>(
        kAnyone, [](auto&, const auto& reply) { reply.Send(v1::HeartbeatResponse()); });
    Start();
  }

  // Calls the plaintext server at `address`, with one environment variable set.
  static absl::Status CallWith(const char* variable, const char* value,
                               const std::string& address) {
    setenv(variable, value, /*overwrite=*/1);
    const absl::Cleanup unset = [variable] { unsetenv(variable); };
    DF_ASSIGN_OR_RETURN(const auto channel, OpenChannel(address, {.own_connection = true}));
    v1::HeartbeatResponse response;
    return FromGrpc(v1::RegistryService::NewStub(channel)->Heartbeat(As("").get(), {}, &response));
  }
};

TEST_F(ChannelTest, LoopbackBypassesAProxy) {
  // The server itself stands in for a proxy that cannot be used.
  const std::string proxy = "http://" + server_->address();
  EXPECT_THAT(CallWith("grpc_proxy", proxy.c_str(), server_->address()), IsOk());
}

TEST_F(ChannelTest, AnyOtherAddressTakesTlsUnlessToldOtherwise) {
  // 0.0.0.0 is not a loopback address, yet leads to this machine.
  const std::string address = absl::StrReplaceAll(server_->address(), {{"127.0.0.1", "0.0.0.0"}});
  setenv("no_grpc_proxy", "0.0.0.0", /*overwrite=*/1);
  EXPECT_TRUE(absl::IsUnavailable(CallWith("DARKFOREST_PLAINTEXT", "0", address)));
  EXPECT_THAT(CallWith("DARKFOREST_PLAINTEXT", "1", address), IsOk());
}

TEST_F(ChannelTest, ACaFileWithNoCertificateIsRefused) {
  EXPECT_THAT(CallWith("DARKFOREST_CA_FILE", "CMakeLists.txt", server_->address()),
              IsRefusal("invalid_tls", "no PEM certificate"));
}

}  // namespace
}  // namespace darkforest
