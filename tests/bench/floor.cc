#include "tests/bench/floor.h"

#include <array>
#include <chrono>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/check.h"
#include "common/game/limits.h"
#include "common/rpc/channel/channel.h"
#include "common/rpc/event_loop.h"
#include "common/rpc/grpc_settings.h"
#include "common/system/files.h"
#include "common/system/open_files.h"
#include "darkforest/v1/match_service.grpc.pb.h"
#include "darkforest/v1/registry_service.grpc.pb.h"
#include "services/match/host/pacer.h"
#include "tests/bench/bench.h"

namespace darkforest::bench {
namespace {

// Of each RPC, how many calls may be accepted at once.
constexpr int kAcceptors = 256;
// Bots get their views in slots that take turns, as the match service's do.
constexpr size_t kSlots = 40;

using Registry = v1::RegistryService;
using Completion = EventLoop::Completion;

// The completion of a write, which nothing waits for.
struct Ignored final : Completion {
  void Complete(bool /*ok*/) override {}
};

struct PlayCall;

struct Floor {
  Registry::AsyncService registry;
  v1::MatchService::AsyncService match;
  std::unique_ptr<grpc::ServerCompletionQueue> queue;
  Ignored ignored;
  v1::AwaitSeatResponse seat;
  v1::CheckInResponse roll;
  v1::PlayResponse view;
  v1::PracticeResponse step;
  std::array<std::vector<PlayCall*>, kSlots> slots;
  size_t streams = 0;
};

template <typename Request, typename Response, auto kAccept>
struct UnaryFloorCall final : Completion {
  UnaryFloorCall(Floor& floor, const Response& response) : floor(floor), response(response) {
    (floor.registry.*kAccept)(&context, &request, &writer, floor.queue.get(), floor.queue.get(),
                              this);
  }

  void Complete(bool /*ok*/) override {
    if (std::exchange(answered, true)) return delete this;
    new UnaryFloorCall(floor, response);
    writer.Finish(response, grpc::Status::OK, this);
  }

  Floor& floor;
  const Response& response;
  grpc::ServerContext context;
  Request request;
  grpc::ServerAsyncResponseWriter<Response> writer{&context};
  bool answered = false;
};

struct SeatCall final : Completion {
  explicit SeatCall(Floor& floor) : floor(floor) {
    floor.registry.RequestAwaitSeat(&context, &request, &writer, floor.queue.get(),
                                    floor.queue.get(), this);
  }

  void Complete(bool /*ok*/) override {
    if (std::exchange(answered, true)) return delete this;
    new SeatCall(floor);
    writer.WriteAndFinish(floor.seat, {}, grpc::Status::OK, this);
  }

  Floor& floor;
  grpc::ServerContext context;
  v1::AwaitSeatRequest request;
  grpc::ServerAsyncWriter<v1::AwaitSeatResponse> writer{&context};
  bool answered = false;
};

// The two-way calls are never freed, since a floor lasts for one measurement.
struct PlayCall final : Completion {
  explicit PlayCall(Floor& floor) : floor(floor) {
    floor.match.RequestPlay(&context, &stream, floor.queue.get(), floor.queue.get(), this);
  }

  void Complete(bool ok) override {
    if (!std::exchange(accepted, true)) {
      new PlayCall(floor);
      floor.slots[floor.streams++ / host::kSeatsPerSlot % kSlots].push_back(this);
    } else {
      answered = ok;
    }
    if (ok) stream.Read(&request, this);
  }

  void SendView() {
    if (!std::exchange(answered, false)) return;
    floor.view.mutable_view()->set_tick(tick++);
    stream.Write(floor.view, &floor.ignored);
  }

  Floor& floor;
  grpc::ServerContext context;
  v1::PlayRequest request;
  grpc::ServerAsyncReaderWriter<v1::PlayResponse, v1::PlayRequest> stream{&context};
  bool accepted = false;
  bool answered = false;
  uint32_t tick = 0;
};

struct PracticeCall final : Completion {
  explicit PracticeCall(Floor& floor) : floor(floor) {
    floor.match.RequestPractice(&context, &stream, floor.queue.get(), floor.queue.get(), this);
  }

  // Reads and writes take turns.
  void Complete(bool ok) override {
    if (!ok) return;
    if (completions == 0) new PracticeCall(floor);
    ++completions % 2 == 1 ? stream.Read(&request, this) : stream.Write(floor.step, this);
  }

  Floor& floor;
  grpc::ServerContext context;
  v1::PracticeRequest request;
  grpc::ServerAsyncReaderWriter<v1::PracticeResponse, v1::PracticeRequest> stream{&context};
  uint64_t completions = 0;
};

void Accept(Floor& floor) {
  using Service = Registry::AsyncService;
  new UnaryFloorCall<v1::CheckInRequest, v1::CheckInResponse, &Service::RequestCheckIn>(floor,
                                                                                        floor.roll);
  new UnaryFloorCall<v1::RegisterRequest, v1::RegisterResponse, &Service::RequestRegister>(
      floor, v1::RegisterResponse::default_instance());
  new UnaryFloorCall<v1::GetPlayerRequest, v1::GetPlayerResponse, &Service::RequestGetPlayer>(
      floor, v1::GetPlayerResponse::default_instance());
  new SeatCall(floor);
  new PlayCall(floor);
  new PracticeCall(floor);
}

void RunQueue(Floor& floor) {
  auto next_slot = std::chrono::system_clock::now();
  for (size_t slot = 0;; slot = (slot + 1) % kSlots) {
    next_slot += std::chrono::milliseconds(1000 / kSlots);
    if (slot > 0 && floor.slots[slot].empty()) continue;
    void* tag = nullptr;
    bool ok = false;
    while (floor.queue->AsyncNext(&tag, &ok, next_slot) == grpc::CompletionQueue::GOT_EVENT) {
      static_cast<Completion*>(tag)->Complete(ok);
    }
    for (PlayCall* call : floor.slots[slot]) call->SendView();
  }
}

}  // namespace

void ServeFloor(absl::string_view rpc, const std::filesystem::path& reply) {
  RaiseOpenFileLimit();
  TuneGrpcProcess();
  Floor floor;
  grpc::ServerBuilder builder;
  TuneServer(builder, limits::kRequestBytes);
  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.RegisterService(&floor.registry).RegisterService(&floor.match);
  floor.queue = builder.AddCompletionQueue();
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();

  const std::string address = absl::StrCat("127.0.0.1:", port);
  floor.seat.mutable_seat()->set_address(address);
  floor.seat.mutable_seat()->set_match(1);
  const std::map<absl::string_view, google::protobuf::Message*> replies = {
      {"CheckIn", &floor.roll}, {"Play", &floor.view}, {"Practice", &floor.step}};
  DF_CHECK(replies.at(rpc)->ParseFromString(Must(ReadFile(reply))));
  for (int i = 0; i < kAcceptors; ++i) Accept(floor);
  std::cerr << "listening on " << address << "\n";
  RunQueue(floor);
}

}  // namespace darkforest::bench
