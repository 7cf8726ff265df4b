#include "common/system/proxy.h"

#include <cstdlib>

#include "gtest/gtest.h"

namespace darkforest {
namespace {

class ProxyTest : public testing::Test {
 protected:
  ProxyTest() {
    clearenv();
    setenv("http_proxy", "http://ann:hunter2@plain.test:3128", /*overwrite=*/1);
    setenv("ALL_PROXY", "other.test:1080", /*overwrite=*/1);
  }
};

TEST_F(ProxyTest, EachSchemeHasItsOwnAndNoPasswordIsShown) {
  EXPECT_EQ(Proxy::For("http", "ctf.test").value().Describe(),
            "the proxy plain.test:3128, which http_proxy names");
  EXPECT_EQ(Proxy::For("https", "ctf.test").value().variable, "ALL_PROXY");
}

TEST_F(ProxyTest, ThisMachineIsReachedDirectly) {
  for (const char* host :
       {"127.0.0.1", "127.8.9.1", "::1", "0.0.0.0", "LocalHost", "localhost.", "ctf.localhost"}) {
    EXPECT_FALSE(Proxy::For("http", host)) << host;
  }
  for (const char* host : {"localhost.test", "notlocalhost", "127.0.0.1.test"}) {
    EXPECT_TRUE(Proxy::For("http", host)) << host;
  }
}

TEST_F(ProxyTest, NoProxyListsDomainsAndNetworks) {
  setenv("no_proxy", ".ctf.test, 192.0.2.0/24,2001:db8::1", /*overwrite=*/1);
  for (const char* host : {"ctf.test", "www.CTF.test", "192.0.2.7", "2001:db8::1"}) {
    EXPECT_FALSE(Proxy::For("http", host)) << host;
  }
  for (const char* host : {"myctf.test", "198.51.100.7"}) {
    EXPECT_TRUE(Proxy::For("http", host)) << host;
  }
  setenv("no_proxy", "*", /*overwrite=*/1);
  EXPECT_FALSE(Proxy::For("http", "myctf.test"));
}

}  // namespace
}  // namespace darkforest
