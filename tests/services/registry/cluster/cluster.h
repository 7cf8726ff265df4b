#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/base/check.h"
#include "gtest/gtest.h"
#include "services/registry/calls/calls.h"
#include "services/registry/calls/dispatcher.h"
#include "services/registry/calls/runner_desk.h"
#include "services/registry/leases/hosting.h"
#include "services/registry/store/database.h"
#include "tests/services/registry/cluster/faulty_store.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace darkforest::registry {

inline constexpr int64_t kStart = 1'800'000'000;

// The answer to a call, once it has one.
template <typename Response>
using Pending = std::shared_ptr<std::optional<absl::StatusOr<Response>>>;

// All that an AwaitSeat stream was told.
struct SeatNews : SeatStream {
  void Tell(absl::StatusOr<v1::AwaitSeatResponse> news) override { last = std::move(news); }
  bool gone() const override { return left; }
  uint32_t match() const { return last.ok() ? last->seat().match() : 0; }

  absl::StatusOr<v1::AwaitSeatResponse> last;
  bool left = false;
};

// The token of the player with this name.
std::string TokenOf(const std::string& name);

// A replica of the registry without its threads. Requests are in Protobuf's text format, and a
// caller is a player's name, "admin" or empty.
class TestReplica : public Observer {
 public:
  TestReplica(Database& database, DispatcherOptions options);

  template <typename Request, typename Response>
  Pending<Response> Submit(const std::string& text, const std::string& caller = "") {
    auto pending = std::make_shared<std::optional<absl::StatusOr<Response>>>();
    Done<Response> done = [pending](absl::StatusOr<Response> result) {
      DF_CHECK(!pending->has_value());
      *pending = std::move(result);
    };
    const Request request = TextProto<Request>(text);
    if constexpr (requires { hosting.Submit(request, done); }) {
      hosting.Submit(request, done);
    } else if constexpr (requires { runner_desk.Submit(request, done); }) {
      runner_desk.Submit(request, done);
    } else if constexpr (std::is_same_v<Request, v1::SubmitRequest>) {
      const Upload upload = PrepareUpload(request, limits::kUploadBytes).value();
      dispatcher.Submit(MakeCall(CallerOf(caller), upload, done));
    } else if constexpr (requires { dispatcher.Submit(request, done); }) {
      dispatcher.Submit(request, done);
    } else {
      dispatcher.Submit(MakeCall(CallerOf(caller), request, done));
    }
    return pending;
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(const std::string& text, const std::string& caller = "") {
    const Pending<Response> pending = Submit<Request, Response>(text, caller);
    Work();
    return pending->value_or(absl::UnknownError("no answer yet"));
  }

  void Work();
  void Poll();

  // An open, running season without luck, with `changes` laid over that.
  uint32_t CreateSeason(const std::string& changes = "");
  void Register(const std::vector<std::string>& names);
  v1::Player Show(const std::string& name);
  std::shared_ptr<SeatNews> AwaitSeat(const std::string& name, uint32_t after_match = 0);

  void Warn(absl::string_view sentence) override { warnings.emplace_back(sentence); }

  FaultyStore store;
  FaultyStore tick_store;
  Dispatcher dispatcher;
  Hosting hosting;
  RunnerDesk runner_desk;
  std::vector<std::string> warnings;

 private:
  static Caller CallerOf(const std::string& caller);
};

// `CALL(replica, GetPlayer, "player: 'ann'")`, and the same without waiting for the answer.
#define CALL(replica, rpc, ...) ((replica).Call<v1::rpc##Request, v1::rpc##Response>(__VA_ARGS__))
#define SUBMIT(replica, rpc, ...) \
  ((replica).Submit<v1::rpc##Request, v1::rpc##Response>(__VA_ARGS__))

// Replicas on one SQLite database with a fake clock.
class ClusterTest : public testing::Test {
 protected:
  using Edit = std::function<void(StoredBatch&)>;

  TestReplica& StartReplica(DispatcherOptions options = {});
  void StopReplicas() { replicas_.clear(); }

  // Lets time pass with every replica polling, and `each_second` called.
  void Pass(int seconds, const std::function<void()>& each_second = [] {});

  // Season 1's log as stored, which it does not settle.
  std::vector<v1::Event> Events();
  std::vector<v1::Event> EventsOf(v1::Event::KindCase kind);
  SeasonRow Row() { return store_->ReadSeason(1).value(); }
  void Write(const std::function<void()>& writes);

  // A copy of season 1 and its leases, with `edit` applied to each row of its log.
  std::unique_ptr<Database> Copy(const Edit& edit = [](StoredBatch&) {});
  // Puts `database` in place of the one in use, under the running replicas.
  void SwitchTo(std::unique_ptr<Database> database);

  absl::Time clock_ = absl::FromUnixSeconds(kStart);
  std::unique_ptr<Database> database_ = OpenEmpty();
  std::unique_ptr<Store> store_ = database_->Connect();

 private:
  std::unique_ptr<Database> OpenEmpty();

  std::list<TestReplica> replicas_;
  uint64_t started_ = 0;
};

}  // namespace darkforest::registry
