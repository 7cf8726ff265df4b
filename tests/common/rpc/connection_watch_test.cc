#include "common/rpc/connection_watch.h"

#include <cstdint>
#include <vector>

#include "common/game/limits.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace darkforest {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class ConnectionWatchTest : public testing::Test {
 protected:
  // Its port is its place in `sockets_`.
  ConnectionWatch::Account& Connect(const char* address, int64_t bytes_received = 0) {
    const Endpoint peer = {*IpAddress::Parse(address), static_cast<uint16_t>(sockets_.size())};
    sockets_.push_back({.peer = peer, .bytes_received = bytes_received});
    return *watch_.AccountOf(peer);
  }

  std::vector<int> PortsCut() {
    std::vector<int> ports;
    for (const AcceptedSocket& cut : watch_.Inspect(sockets_)) ports.push_back(cut.peer.port);
    return ports;
  }

  EventLoop loop_;
  const TrustedProxies proxies_ = *TrustedProxies::Parse({"10.0.0.1"});
  ConnectionWatch watch_{loop_, proxies_};
  ConnectionWatch::Sockets sockets_;
};

TEST_F(ConnectionWatchTest, AnAddressPastItsLimitKeepsItsStreams) {
  for (int i = 0; i <= limits::kIdleConnectionsPerPeer; ++i) Connect("192.0.2.1");
  Connect("192.0.2.1").open_streams = 1;
  Connect("192.0.2.2");
  EXPECT_THAT(PortsCut(), ElementsAre(limits::kIdleConnectionsPerPeer));
}

TEST_F(ConnectionWatchTest, ATrustedProxyHasNoLimit) {
  for (int i = 0; i <= limits::kIdleConnectionsPerPeer; ++i) Connect("10.0.0.1");
  EXPECT_THAT(PortsCut(), IsEmpty());
}

TEST_F(ConnectionWatchTest, OnlyTheLargestHoardsAreCut) {
  Connect("192.0.2.1").BeginSending(limits::kReplayChunkBytes);
  Connect("192.0.2.1", limits::kHoardedBytes).is_trusted = true;
  Connect("192.0.2.1", limits::kHoardedBytes).AddReceived(limits::kHoardedBytes);
  Connect("192.0.2.1", limits::kHoardedBytes * 3 / 4);
  EXPECT_THAT(PortsCut(), IsEmpty());
  Connect("192.0.2.1").BeginSending(limits::kHoardedBytes / 2);
  EXPECT_THAT(PortsCut(), ElementsAre(3, 4));
}

TEST_F(ConnectionWatchTest, SmallCallsEarnNoRoomForALaterHoard) {
  ConnectionWatch::Account& account = Connect("192.0.2.1");
  while (account.explained < 2 * limits::kHoardedBytes) account.AddCall();
  EXPECT_THAT(PortsCut(), IsEmpty());
  sockets_[0].bytes_received += 2 * limits::kHoardedBytes;
  EXPECT_THAT(PortsCut(), ElementsAre(0));
}

}  // namespace
}  // namespace darkforest
