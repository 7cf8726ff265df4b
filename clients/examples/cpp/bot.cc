// A whole bot on nothing but generated stubs: it plays, reconnects and checks in.
// It plays as DARKFOREST_TOKEN. See ../README.md.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <random>
#include <string>
#include <thread>

#include "darkforest/v1/match_service.grpc.pb.h"
#include "darkforest/v1/registry_service.grpc.pb.h"
#include "grpcpp/grpcpp.h"

namespace {

namespace v1 = darkforest::v1;
using Registry = v1::RegistryService::Stub;
using std::chrono::milliseconds;
using std::chrono::seconds;

// Your strategy goes here. This one walks towards flags, and never into danger.
std::string Choose(const v1::View& view) {
  static std::mt19937 random{std::random_device()()};
  const std::string ahead = view.center().substr(1);  // The lane starts with your own cell.
  const bool safe = ahead.find_first_not_of("TW0EMV") == 0;
  if (safe && (ahead.find('F') != std::string::npos || random() % 5 != 0)) return "w";
  return {'t', "urdl"[random() % 4]};
}

std::string Environment(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

std::shared_ptr<grpc::Channel> Connect(const std::string& address) {
  const std::string host = address.substr(0, address.rfind(':'));
  const bool loopback =
      host == "localhost" || host == "[::1]" ||
      (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
  grpc::ChannelArguments options;
  options.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  options.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  options.SetInt("grpc.http2.ping_timeout_ms", 10'000);
  // With gRPC's own retries, a stream can hang for good when its server shuts down.
  options.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  options.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, loopback ? 0 : 1);
  const std::string ca_file = Environment("DARKFOREST_CA_FILE");
  if (ca_file.empty() && (loopback || Environment("DARKFOREST_PLAINTEXT") == "1")) {
    return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), options);
  }
  grpc::SslCredentialsOptions tls;
  std::ifstream roots(ca_file);
  tls.pem_root_certs.assign(std::istreambuf_iterator<char>(roots), {});
  return grpc::CreateCustomChannel(address, grpc::SslCredentials(tls), options);
}

// The context of one call, with the token.
struct Call : grpc::ClientContext {
  Call() { AddMetadata("authorization", "Bearer " + Environment("DARKFOREST_TOKEN")); }
  explicit Call(seconds timeout) : Call() {
    set_deadline(std::chrono::system_clock::now() + timeout);
  }
};

// Returns OK once the player has died or the match is over.
grpc::Status Play(const v1::Assignment& seat) {
  const auto stub = v1::MatchService::NewStub(Connect(seat.address()));
  Call call;
  const auto stream = stub->Play(&call);
  v1::PlayRequest request;
  request.mutable_join()->set_season(seat.season());
  request.mutable_join()->set_match(seat.match());
  stream->Write(request);
  for (v1::PlayResponse message; stream->Read(&message);) {
    if (message.has_view()) {
      request.mutable_chain()->set_tick(message.view().tick());
      request.mutable_chain()->set_text(Choose(message.view()));
      stream->Write(request);
    } else if (message.has_refused() || message.has_died() || message.has_finished()) {
      std::cout << "match " << seat.match() << ": " << message.ShortDebugString() << '\n';
    }
  }
  return stream->Finish();
}

// A seat that we still hold comes back at once, so this also reconnects.
grpc::Status AwaitSeat(Registry& registry, uint32_t after_match, v1::Assignment& seat) {
  Call call;
  v1::AwaitSeatRequest request;
  request.set_after_match(after_match);
  const auto stream = registry.AwaitSeat(&call, request);
  for (v1::AwaitSeatResponse news; stream->Read(&news);) {
    if (news.has_seat()) seat = news.seat();
  }
  return stream->Finish();
}

// Checks in if grace is open, and returns how long to wait before looking again.
milliseconds CheckInIfDue(Registry& registry) {
  v1::GetPlayerResponse status;
  if (Call call(seconds(20)); !registry.GetPlayer(&call, {}, &status).ok()) return seconds(1);
  const v1::Player& me = status.player();
  if (!me.active() || me.deadline() == 0) return seconds(30);
  const milliseconds wait =
      seconds(std::min(me.grace_opens_at(), me.deadline() - 1)) - milliseconds(status.now_ms());
  if (wait.count() > 0) return std::min<milliseconds>(wait, seconds(30));

  v1::CheckInRequest request;
  request.set_nonce(me.nonce());  // Naming the nonce means that trying again never rolls twice.
  std::random_device entropy;
  for (int i = 0; i < 32; ++i) request.mutable_entropy()->push_back(static_cast<char>(entropy()));
  v1::CheckInResponse reply;
  if (Call call(seconds(20)); !registry.CheckIn(&call, request, &reply).ok()) return seconds(1);
  std::cout << "checked in: outcome " << reply.check_in().outcome() << '\n';
  return {};
}

}  // namespace

int main() {
  std::cout << std::unitbuf;
  const auto registry =
      v1::RegistryService::NewStub(Connect(Environment("DARKFOREST_REGISTRY", "127.0.0.1:7410")));
  std::thread([&registry] {
    for (;;) std::this_thread::sleep_for(CheckInIfDue(*registry));
  }).detach();

  for (uint32_t played = 0;;) {
    v1::Assignment seat;
    grpc::Status status = AwaitSeat(*registry, played, seat);
    if (status.ok()) status = Play(seat);
    if (status.ok()) {
      played = seat.match();
      continue;
    }
    played = 0;  // The registry may have been restored, and may use that match's number again.
    std::cerr << status.error_message() << '\n';
    const std::string reason = status.error_message().substr(0, status.error_message().find(':'));
    // The other thread is still using the registry, so leave without destructors.
    if (reason == "ended" || reason == "not_active" || reason == "replaced") std::_Exit(0);
    if (status.error_code() == grpc::UNAUTHENTICATED ||
        status.error_code() == grpc::PERMISSION_DENIED) {
      std::_Exit(1);
    }
    std::this_thread::sleep_for(milliseconds(500));
  }
}
