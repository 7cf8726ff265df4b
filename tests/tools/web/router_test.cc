#include "tools/web/router.h"

#include <chrono>
#include <future>
#include <latch>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "tests/tools/web/fake_exchange.h"

namespace darkforest::web {
namespace {

std::future<http::Response> Get(Router& router, const std::string& path) {
  const auto exchange = std::make_shared<FakeExchange>();
  exchange->asked = {.method = "GET", .path = path};
  std::future<http::Response> response = exchange->response.get_future();
  router.Handle(exchange);
  return response;
}

Route Echo() {
  return {"GET /{season}/{match}", Lane::kReads, [](const Call& call) {
            return http::Response{.body = absl::StrCat(call.season, " and ", call.match)};
          }};
}

TEST(Router, ReadsNumbersFromWholePathsOnly) {
  Router router({Echo()});
  EXPECT_EQ(Get(router, "/3/14").get().body, "3 and 14");
  for (const char* path : {"/3", "/3/14/", "/3/x", "/3/-1", "/3/4294967296"}) {
    EXPECT_EQ(Get(router, path).get().status, 404) << path;
  }
}

TEST(Router, AStalledLaneRefusesItsExcessAndHoldsUpNoOther) {
  std::latch released(1);
  const auto stall = [&released](const Call&) {
    released.wait();
    return http::Response{};
  };
  Router router({Echo(), {"GET /slow", Lane::kUploads, stall}});

  std::future<http::Response> last = Get(router, "/slow");
  while (last.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    last = Get(router, "/slow");
  }
  EXPECT_THAT(last.get().body, testing::HasSubstr("busy"));
  EXPECT_EQ(Get(router, "/1/2").get().status, 200);
  EXPECT_EQ(Get(router, "/").get().status, 200);
  released.count_down();
}

}  // namespace
}  // namespace darkforest::web
