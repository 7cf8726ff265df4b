#include "tests/services/registry/cluster/cluster.h"

#include "absl/strings/str_cat.h"
#include "common/base/hash.h"
#include "common/game/token.h"
#include "services/registry/log/event_reader.h"

namespace darkforest::registry {
namespace {

DispatcherOptions ReadingFrom(Store& store, DispatcherOptions options) {
  options.background_reader = [&store](const std::function<void(Store&)>& read) {
    read(store);
    return absl::OkStatus();
  };
  return options;
}

}  // namespace

std::string TokenOf(const std::string& name) { return ToHex(AsView(Sha256({name}))); }

TestReplica::TestReplica(Database& database, DispatcherOptions options)
    : store(database.Connect()),
      tick_store(database.Connect()),
      dispatcher(store, *this, ReadingFrom(store, std::move(options))),
      hosting(tick_store, *this, *HashToken(TokenOf("admin")),
              [this](auto write, auto done) {
                dispatcher.Submit(MakeFinishCall(std::move(write), std::move(done)));
              }),
      runner_desk(tick_store, *this, [this](auto call) { dispatcher.Submit(std::move(call)); }) {}

void TestReplica::Work() {
  hosting.Work();
  runner_desk.Work();
  dispatcher.Work();
}

void TestReplica::Poll() {
  hosting.Poll();
  runner_desk.Poll();
  dispatcher.Poll();
}

uint32_t TestReplica::CreateSeason(const std::string& changes) {
  auto settings = TextProto<v1::SeasonSettings>(R"pb(
    name: "Test"
    mode: MODE_FOREVER
    registration: REGISTRATION_OPEN
    check_in {
      interval_seconds: 1000
      grace_seconds: 100
      outcome_unit_seconds: 0
      disqualification_chance: 0
    }
    matches { round_break_ms: 0 }
  )pb");
  settings.set_start(kStart);
  settings.MergeFrom(TextProto<v1::SeasonSettings>(changes));
  v1::CreateSeasonRequest request;
  *request.mutable_settings() = settings;
  uint32_t id = 0;
  dispatcher.Submit(request, [&id](const absl::StatusOr<v1::CreateSeasonResponse>& created) {
    ASSERT_THAT(created, IsOk());
    id = created->season().id();
  });
  Work();
  return id;
}

void TestReplica::Register(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    ASSERT_THAT(
        CALL(*this, Register, absl::StrCat("name: '", name, "' token: '", TokenOf(name), "'")),
        IsOk());
  }
}

v1::Player TestReplica::Show(const std::string& name) {
  return CALL(*this, GetPlayer, "", name).value().player();
}

std::shared_ptr<SeatNews> TestReplica::AwaitSeat(const std::string& name, uint32_t after_match) {
  v1::AwaitSeatRequest request;
  request.set_after_match(after_match);
  auto news = std::make_shared<SeatNews>();
  dispatcher.Submit(MakeCall(CallerOf(name), request, news));
  Work();
  return news;
}

Caller TestReplica::CallerOf(const std::string& caller) {
  if (caller.empty()) return {};
  if (caller == "admin") return {.role = v1::ROLE_ADMIN};
  return {.token_hash = *HashToken(TokenOf(caller))};
}

TestReplica& ClusterTest::StartReplica(DispatcherOptions options) {
  options.seed = SeedFromNumber(++started_);
  return replicas_.emplace_back(*database_, std::move(options));
}

void ClusterTest::Pass(int seconds, const std::function<void()>& each_second) {
  for (int second = 0; second < seconds; ++second) {
    clock_ += absl::Seconds(1);
    for (TestReplica& replica : replicas_) replica.Poll();
    each_second();
  }
}

std::vector<v1::Event> ClusterTest::Events() {
  EventReader reader(*store_, 1);
  std::vector<v1::Event> events(Row().last_event);
  for (size_t i = 0; i < events.size(); ++i) events[i] = reader.Event(i + 1).value();
  return events;
}

std::vector<v1::Event> ClusterTest::EventsOf(v1::Event::KindCase kind) {
  std::vector<v1::Event> events = Events();
  std::erase_if(events, [kind](const v1::Event& event) { return event.kind_case() != kind; });
  return events;
}

void ClusterTest::Write(const std::function<void()>& writes) {
  ASSERT_THAT(store_->Begin(), IsOk());
  writes();
  ASSERT_THAT(store_->Commit(), IsOk());
}

std::unique_ptr<Database> ClusterTest::Copy(const Edit& edit) {
  std::unique_ptr<Database> database = OpenEmpty();
  const std::unique_ptr<Store> copy = database->Connect();
  DF_CHECK(copy->Begin().ok());
  copy->PutSeason(Row());
  std::vector<StoredBatch> batches = store_->ReadBatches(1, 1, 1000).value();
  for (StoredBatch& batch : batches) {
    edit(batch);
    if (!batch.body.empty()) copy->AppendBatch(1, batch);
  }
  const std::string summary = store_->ReadSnapshot(1).value();
  if (const absl::StatusOr<Snapshot> snapshot = Snapshot::FromSummary(summary); snapshot.ok()) {
    const SnapshotPartId part = {.season = 1, .event = snapshot->event()};
    copy->PutSnapshotPart(part, store_->ReadSnapshotPart(part).value());
    copy->PutSnapshot(1, part.event, summary);
  }
  const std::vector<LeaseRow> leases = store_->ListLeases().value();
  for (const LeaseRow& lease : leases) copy->PutLease(lease);
  DF_CHECK(copy->Commit().ok());
  return database;
}

void ClusterTest::SwitchTo(std::unique_ptr<Database> database) {
  store_ = database->Connect();
  for (TestReplica& replica : replicas_) {
    replica.store.real = database->Connect();
    replica.tick_store.real = database->Connect();
  }
  database_ = std::move(database);
}

std::unique_ptr<Database> ClusterTest::OpenEmpty() {
  return Database::Open(":memory:", {.clock = [this] { return clock_; }}).value();
}

}  // namespace darkforest::registry
