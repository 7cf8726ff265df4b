// The server's CPU time for a synced check-in, beside a bare gRPC server's for a call of the same
// size, and how long a registry takes to start.
//
//   check_in_bench EMPTY_DATABASE [PLAYERS]

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "common/channel/channel.h"
#include "common/core/check.h"
#include "common/core/limits.h"
#include "common/serving/grpc_settings.h"
#include "darkforest/v1/registry_service.grpc.pb.h"
#include "grpcpp/grpcpp.h"
#include "services/registry/ledger/calls.h"
#include "services/registry/ledger/ledger.h"
#include "services/registry/server/registry_server.h"
#include "services/registry/store/database.h"

namespace darkforest {
namespace {

constexpr int kInFlight = 256;
constexpr int kRuns = 5;
constexpr int kCallsPerRun = 20'000;
constexpr int kLoneCalls = 1000;

std::string TokenOf(uint64_t player) { return ToHex(AsView(SeedFromNumber(player))); }

// A process of its own, so that its CPU time can be told apart. Make it before using gRPC.
class Child {
 public:
  using Announce = std::function<void(const std::string&)>;

  // Returns once `run` has announced an address, or ended.
  explicit Child(const std::function<void(const Announce&)>& run) {
    int ends[2];
    DF_CHECK(pipe(ends) == 0);
    pid_ = fork();
    if (pid_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      run([&](const std::string& text) { DF_CHECK(write(ends[1], text.data(), text.size()) > 0); });
      _exit(0);
    }
    close(ends[1]);
    address_.resize(100);
    address_.resize(read(ends[0], address_.data(), address_.size()));
    close(ends[0]);
  }
  ~Child() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  const std::string& address() const { return address_; }

  absl::Duration CpuTime() const {
    clockid_t clock = 0;
    timespec time{};
    DF_CHECK(clock_getcpuclockid(pid_, &clock) == 0 && clock_gettime(clock, &time) == 0);
    return absl::DurationFromTimespec(time);
  }

 private:
  pid_t pid_;
  std::string address_;
};

void FillSeason(const std::string& location, uint32_t players) {
  const std::unique_ptr<registry::Database> database = registry::Database::Open(location).value();
  const std::unique_ptr<registry::Store> store = database->Connect();
  registry::Observer silent;
  registry::Ledger ledger(*store, silent, {});
  const auto must_succeed = [](const auto& response) { DF_CHECK(response.ok()); };

  v1::CreateSeasonRequest create;
  v1::SeasonSettings& settings = *create.mutable_settings();
  settings.set_name("Bench");
  settings.set_start(absl::ToUnixSeconds(absl::Now()));
  settings.set_mode(v1::MODE_FOREVER);
  settings.set_registration(v1::REGISTRATION_OPEN);
  ledger.Submit(create, must_succeed);
  for (uint32_t player = 0; player < players; ++player) {
    v1::RegisterRequest request;
    request.set_name(absl::StrCat("player ", player));
    request.set_token(TokenOf(player));
    ledger.Submit(registry::MakeCall({}, request, must_succeed));
    if (player % 10'000 == 0) ledger.Work();
  }
  ledger.Work();
  ledger.Poll();
}

void ServeRegistry(const std::string& database, const Child::Announce& announce) {
  const auto server = RegistryServer::Start({.listen = {.listen = "127.0.0.1:0"},
                                             .database = database,
                                             .admin_token = std::string(64, 'a'),
                                             .host_token = std::string(64, 'b')});
  announce(server.value()->address());
  pause();
}

void ServeFloor(const Child::Announce& announce) {
  TuneGrpcProcess();
  v1::RegistryService::AsyncService service;
  grpc::ServerBuilder builder;
  TuneServer(builder, limits::kRequestBytes);
  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.RegisterService(&service);
  const auto queue = builder.AddCompletionQueue();
  const auto server = builder.BuildAndStart();
  announce(absl::StrCat("127.0.0.1:", port));

  v1::CheckInResponse response;
  response.mutable_check_in()->set_name(std::string(215, 'x'));
  struct Served {
    grpc::ServerContext context;
    v1::CheckInRequest request;
    grpc::ServerAsyncResponseWriter<v1::CheckInResponse> writer{&context};
    bool answered = false;
  };
  const auto accept = [&] {
    auto* call = new Served;
    service.RequestCheckIn(&call->context, &call->request, &call->writer, queue.get(), queue.get(),
                           call);
  };
  for (int i = 0; i < kInFlight; ++i) accept();
  void* tag = nullptr;
  for (bool ok = false; queue->Next(&tag, &ok);) {
    std::unique_ptr<Served> call(static_cast<Served*>(tag));
    if (std::exchange(call->answered, true)) continue;
    accept();
    call.release()->writer.Finish(response, grpc::Status::OK, tag);
  }
}

// Checks in the first `calls` of `players`, and removes them. Gives the server's microseconds each.
double CheckInCost(const Child& server, std::vector<uint32_t>& players, int calls, int in_flight) {
  struct Sent {
    grpc::ClientContext context;
    v1::CheckInResponse response;
    grpc::Status status;
  };
  const auto stub = v1::RegistryService::NewStub(OpenChannel(server.address()).value());
  grpc::CompletionQueue queue;
  v1::CheckInRequest request;
  request.set_nonce(0);
  request.set_entropy(std::string(32, 'e'));
  const absl::Duration before = server.CpuTime();
  for (int sent = 0, answered = 0; answered < calls; ++answered) {
    for (; sent < std::min(calls, answered + in_flight); ++sent) {
      auto* call = new Sent;
      call->context.AddMetadata("authorization", "Bearer " + TokenOf(players.back()));
      players.pop_back();
      stub->AsyncCheckIn(&call->context, request, &queue)
          ->Finish(&call->response, &call->status, call);
    }
    void* tag = nullptr;
    bool ok = false;
    DF_CHECK(queue.Next(&tag, &ok));
    DF_CHECK(std::unique_ptr<Sent>(static_cast<Sent*>(tag))->status.ok());
  }
  return absl::ToDoubleMicroseconds(server.CpuTime() - before) / calls;
}

void Compare(const Child& registry, const Child& floor, std::vector<uint32_t>& players, int calls,
             int in_flight) {
  std::vector<double> ours;
  std::vector<double> bare;
  for (int run = 0; run < kRuns; ++run) {
    std::vector<uint32_t> same(players.end() - calls, players.end());
    ours.push_back(CheckInCost(registry, players, calls, in_flight));
    bare.push_back(CheckInCost(floor, same, calls, in_flight));
  }
  std::ranges::sort(ours);
  std::ranges::sort(bare);
  std::printf("%3d in flight: %.1f us of CPU a check-in, floor %.1f, ratio %.2f\n", in_flight,
              ours[kRuns / 2], bare[kRuns / 2], ours[kRuns / 2] / bare[kRuns / 2]);
}

void Measure(const std::string& database, uint32_t player_count) {
  {
    const Child filler([&](const auto&) { FillSeason(database, player_count); });
  }
  const Child floor(ServeFloor);
  const absl::Time began = absl::Now();
  const Child registry([&](const auto& announce) { ServeRegistry(database, announce); });
  std::printf("start with %u players: %.2f s, %.2f s of CPU\n", player_count,
              absl::ToDoubleSeconds(absl::Now() - began),
              absl::ToDoubleSeconds(registry.CpuTime()));

  std::vector<uint32_t> players(player_count);
  for (uint32_t player = 0; player < player_count; ++player) players[player] = player;
  Random(SeedFromNumber(0)).Shuffle(players);
  Compare(registry, floor, players, kCallsPerRun, kInFlight);
  Compare(registry, floor, players, kLoneCalls, 1);
}

}  // namespace
}  // namespace darkforest

int main(int argc, char** argv) {
  constexpr uint32_t kFewest =
      darkforest::kRuns * (darkforest::kCallsPerRun + darkforest::kLoneCalls);
  uint32_t players = 1'000'000;
  if (argc < 2 || (argc > 2 && !absl::SimpleAtoi(argv[2], &players)) || players < kFewest) {
    std::fprintf(stderr, "usage: check_in_bench EMPTY_DATABASE [PLAYERS, at least %u]\n", kFewest);
    return 2;
  }
  darkforest::Measure(argv[1], players);
}
