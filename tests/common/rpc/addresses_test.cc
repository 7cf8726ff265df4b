#include "common/rpc/listen_options.h"
#include "common/system/host_port.h"
#include "common/system/ip_address.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest {
namespace {

TEST(HostPortTest, WritesWhatItReads) {
  for (const char* text : {"localhost:0", "10.0.0.1:65535", "[::1]:7410", "match-0.match:7411"}) {
    EXPECT_EQ(HostPort::Parse(text).value().ToString(), text);
  }
  EXPECT_EQ(HostPort::Parse("[::1]", 7411).value().ToString(), "[::1]:7411");
}

TEST(HostPortTest, NamesWhatIsWrong) {
  EXPECT_THAT(HostPort::Parse("example.org"), IsRefusal("invalid_address", "has no port"));
  EXPECT_THAT(HostPort::Parse("example.org:65536"), IsRefusal("invalid_address", "0 to 65535"));
  EXPECT_THAT(HostPort::Parse("http://example.org:1"), IsRefusal("invalid_address", "URL"));
  for (const char* text : {":7410", "::1:7410", "[nope]:1", "unix:/tmp/socket:1", "a b:1"}) {
    EXPECT_THAT(HostPort::Parse(text), IsRefusal("invalid_address", "valid host")) << text;
  }
}

TEST(HostPortTest, OnlyLiteralLoopbackIsLoopback) {
  for (const char* host : {"localhost", "127.0.0.1", "127.9.9.9", "::1"}) {
    EXPECT_TRUE(HostPort{host}.IsLoopback()) << host;
  }
  for (const char* host : {"0.0.0.0", "::", "127.0.0.1.example.org", "localhost.example.org"}) {
    EXPECT_FALSE(HostPort{host}.IsLoopback()) << host;
  }
}

TEST(TrustedProxiesTest, BelievesOnlyWhatTrustedHopsAppended) {
  const TrustedProxies proxies = TrustedProxies::Parse({"10.1.0.0/17,::1"}).value();
  const auto client = [&](const char* peer, const char* forwarded_for) {
    return proxies.ClientOf(*IpAddress::Parse(peer), forwarded_for).ToString();
  };
  EXPECT_EQ(client("10.1.128.0", "192.0.2.1"), "10.1.128.0");
  EXPECT_EQ(client("10.1.127.255", "192.0.2.1"), "192.0.2.1");
  EXPECT_EQ(client("::1", "192.0.2.9, 192.0.2.1, 10.1.0.1"), "192.0.2.1");
  EXPECT_EQ(client("::1", ""), "::1");
}

TEST(TrustedProxiesTest, RefusesWhatIsNoNetwork) {
  for (const char* text : {"proxy.example.org", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/-1"}) {
    EXPECT_THAT(TrustedProxies::Parse({text}), IsRefusal("invalid_address", text));
  }
}

TEST(ListenOptionsTest, BeyondLoopbackEachRiskMustBeAccepted) {
  ListenOptions options = {.listen = "0.0.0.0:7410", .allow_vulnerable_grpc = true};
  EXPECT_THAT(CheckGrpcListen(options), IsRefusal("unsafe_listen", "--plaintext"));
  options.plaintext = true;
  EXPECT_THAT(CheckGrpcListen(options), IsRefusal("unsafe_listen", "--advertise"));
  options.advertise = "0.0.0.0";
  EXPECT_THAT(CheckGrpcListen(options), IsRefusal("invalid_address", "nobody can connect"));
  options.advertise = "contest.example.org";
  EXPECT_THAT(CheckGrpcListen(options), IsOk());
}

}  // namespace
}  // namespace darkforest
