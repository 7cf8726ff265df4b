#include "common/http/server.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <future>
#include <string>

#include "absl/strings/match.h"
#include "absl/synchronization/notification.h"
#include "common/base/check.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"

namespace darkforest::http {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// A client that says exactly what it is told to.
class RawClient {
 public:
  RawClient(const Server& server, const std::string& text) {
    const sockaddr_in address = {.sin_family = AF_INET,
                                 .sin_port = htons(server.address().port),
                                 .sin_addr = {htonl(INADDR_LOOPBACK)}};
    DF_CHECK(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0);
    send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
  }
  ~RawClient() { close(socket_); }

  // All that has come by the time `text` has, or by the end of the connection.
  std::string ReadUntil(const std::string& text = "the end of the connection") {
    std::array<char, 4096> block;
    while (!absl::StrContains(received_, text)) {
      const ssize_t size = recv(socket_, block.data(), block.size(), 0);
      if (size <= 0) break;
      received_.append(block.data(), size);
    }
    return received_;
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::string received_;
};

std::string Get(const std::string& target, const std::string& headers = "") {
  return "GET " + target + " HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n";
}

class HttpServerTest : public testing::Test {
 protected:
  const Server& Serve() {
    server_ = Server::Start(options_, [this](const auto& exchange) { Handle(exchange); }).value();
    return *server_;
  }

  void Handle(const std::shared_ptr<Exchange>& exchange) {
    Request request = exchange->request();
    if (request.path == "/dropped") return;
    if (request.path == "/stream") {
      exchange->BeginStream({.body = "first"}, [this] { closed_.Notify(); });
      return stream_.set_value(exchange);
    }
    exchange->Respond({.body = absl::StrCat(request.method, " ", request.path, " from ",
                                            request.peer, " ", request.body),
                       .headers = {{"X-Name", request.query["name"]}}});
  }

  ServerOptions options_ = {
      .listen = {"127.0.0.1"}, .headers = {{"X-Always", "yes"}}, .timeout = absl::Minutes(5)};
  std::promise<std::shared_ptr<Exchange>> stream_;
  absl::Notification closed_;
  std::unique_ptr<Server> server_;
};

TEST_F(HttpServerTest, AnswersRequestsInOrderOnOneConnection) {
  RawClient client(Serve(),
                   "POST /a%20b HTTP/1.1\r\nContent-Length: 4\r\n\r\nbody"
                   "HEAD /head HTTP/1.1\r\n\r\n" +
                       Get("/last?name=x+%C3%A9"));
  EXPECT_THAT(client.ReadUntil(),
              AllOf(HasSubstr("POST /a b from 127.0.0.1 body"), Not(HasSubstr("/head")),
                    HasSubstr("X-Name: x é\r\n"), EndsWith("GET /last from 127.0.0.1 ")));
}

TEST_F(HttpServerTest, AValueCannotAddAHeader) {
  EXPECT_THAT(RawClient(Serve(), Get("/?name=a%0D%0ASet-Cookie:x")).ReadUntil(),
              HasSubstr("X-Name: a  Set-Cookie:x\r\n"));
}

TEST_F(HttpServerTest, BelievesOnlyATrustedProxy) {
  const std::string forwarded = Get("/", "X-Forwarded-For: 192.0.2.1\r\n");
  EXPECT_THAT(RawClient(Serve(), forwarded).ReadUntil(), HasSubstr("from 127.0.0.1"));
  options_.trusted_proxies = {"127.0.0.1"};
  EXPECT_THAT(RawClient(Serve(), forwarded).ReadUntil(), HasSubstr("from 192.0.2.1"));
}

TEST_F(HttpServerTest, RefusesWhatIsMalformedOrTooLarge) {
  const Server& server = Serve();
  const std::pair<std::string, std::string> cases[] = {
      {"nonsense\r\n\r\n", "400"},
      {Get("/%zz"), "400"},
      {Get("/?name=%4"), "400"},
      {"POST / HTTP/1.1\r\nContent-Length: 100000000\r\n\r\n", "413"},
      {Get("/", "X-Long: " + std::string(40'000, 'x') + "\r\n"), "431"},
      {Get("/dropped"), "503"}};
  for (const auto& [request, status] : cases) {
    EXPECT_THAT(RawClient(server, request).ReadUntil(),
                AllOf(StartsWith("HTTP/1.1 " + status), HasSubstr("X-Always: yes")));
  }
}

TEST_F(HttpServerTest, DropsAClientWhoNeverFinishesARequest) {
  options_.timeout = absl::Milliseconds(50);
  EXPECT_EQ(RawClient(Serve(), "GET / HT").ReadUntil(), "");
}

TEST_F(HttpServerTest, LimitsAPeersConnections) {
  options_.connections_per_peer = 1;
  RawClient first(Serve(), Get("/stream"));
  first.ReadUntil("first");
  EXPECT_EQ(RawClient(*server_, Get("/")).ReadUntil(), "");
}

TEST_F(HttpServerTest, StreamsChunksFromAnotherThread) {
  RawClient client(Serve(), Get("/stream"));
  const std::shared_ptr<Exchange> stream = stream_.get_future().get();
  stream->Send(std::make_shared<std::string>(" second"));
  stream->EndStream();
  EXPECT_THAT(client.ReadUntil(), EndsWith("\r\n\r\nfirst second"));
}

TEST_F(HttpServerTest, NoticesAViewerWhoLeavesAQuietStream) {
  RawClient(Serve(), Get("/stream")).ReadUntil("first");
  EXPECT_TRUE(closed_.WaitForNotificationWithTimeout(absl::Minutes(1)));
}

TEST_F(HttpServerTest, DropsAViewerWhoStopsReading) {
  const RawClient client(Serve(), Get("/stream"));
  const std::shared_ptr<Exchange> stream = stream_.get_future().get();
  const auto megabyte = std::make_shared<std::string>(1 << 20, 'x');
  for (int i = 0; i < 100; ++i) stream->Send(megabyte);
  EXPECT_TRUE(closed_.WaitForNotificationWithTimeout(absl::Minutes(1)));
}

TEST_F(HttpServerTest, AnExchangeMayOutliveTheServer) {
  RawClient client(Serve(), Get("/stream"));
  const std::shared_ptr<Exchange> stream = stream_.get_future().get();
  client.ReadUntil("first");
  server_.reset();
  EXPECT_TRUE(closed_.HasBeenNotified());
  stream->Send(std::make_shared<std::string>("unheard"));
}

TEST_F(HttpServerTest, ATakenPortIsRefused) {
  EXPECT_THAT(Server::Start({.listen = Serve().address()}, nullptr),
              IsRefusal("cannot_listen", "in use"));
}

}  // namespace
}  // namespace darkforest::http
