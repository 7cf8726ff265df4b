#include "services/match/practice/practice_desk.h"

#include <functional>
#include <string>
#include <utility>

#include "common/core/limits.h"
#include "common/core/status.h"
#include "services/match/host/lifeline.h"
#include "services/match/practice/practice_matches.h"

namespace darkforest {
namespace {

// Passing a step as quick as this to another thread would add much to its cost.
constexpr absl::Duration kQuickStep = absl::Milliseconds(1);

}  // namespace

// The part of a session that is worked on aside.
struct PracticeDesk::Workbench {
  using Job = absl::Status (Workbench::*)();

  void Do(Job job, const host::Scheduler& clock) {
    const absl::Time start = clock.Now();
    status = std::invoke(job, *this);
    took = clock.Now() - start;
  }

  absl::Status Plan() {
    matches.reset();
    DF_ASSIGN_OR_RETURN(plan, PracticePlan::From(request.setup()));
    if (plan->Bytes() <= limits::kPracticeBytes) return absl::OkStatus();
    return Refusal(absl::StatusCode::kResourceExhausted, "setup_too_large",
                   "these matches would take ", plan->Bytes() >> 20, " MiB, and the most is ",
                   limits::kPracticeBytes >> 20, "; ask for fewer, or for a smaller map");
  }

  absl::Status Build() {
    matches.emplace(*std::move(plan));
    return Answer();
  }

  absl::Status Step() {
    if (!matches || !request.has_step()) {
      return Refusal(absl::StatusCode::kInvalidArgument, "setup_first",
                     "send a setup, and then a step for each response");
    }
    DF_RETURN_IF_ERROR(matches->Step(request.step().chains()));
    return Answer();
  }

  absl::Status Answer() {
    answer = std::make_shared<const std::string>(matches->response().SerializeAsString());
    return absl::OkStatus();
  }

  v1::PracticeRequest request;
  std::optional<PracticePlan> plan;
  std::optional<PracticeMatches> matches;
  SharedBytes answer;
  absl::Status status;
  absl::Duration took;
};

// One stream. It lasts until its stream has ended and its work is done, so that hanging up frees no
// quota that is still in use.
class PracticeDesk::Session {
 public:
  Session(PracticeDesk& desk, std::shared_ptr<Stream> stream, std::optional<PlayerKey> player)
      : desk_(desk),
        stream_(std::move(stream)),
        player_(std::move(player)),
        begin_(desk.scheduler_.NewAlarm([this] { Begin(); })) {
    stream_->OnMessage<v1::PracticeRequest>([this](v1::PracticeRequest& next) { Take(next); });
    stream_->OnDrained([this] {
      if (!answering_) stream_->Read();
    });
    stream_->OnReadsDone([this] { End(absl::OkStatus()); });
    stream_->OnClosed([this] { End(absl::OkStatus()); });
  }

  ~Session() { stream_->Finish(absl::UnavailableError("the server is gone")); }

  void Take(v1::PracticeRequest& request) {
    bench_->request.Swap(&request);
    answering_ = true;
    const absl::Time turn = player_ ? desk_.quota_.NextTurn(*player_) : absl::InfinitePast();
    turn <= desk_.scheduler_.Now() ? Begin() : begin_->SetAt(turn);
  }

  void End(const absl::Status& status) {
    stream_->Finish(status);
    if (working_) return;
    working_ = true;
    begin_->Cancel();
    desk_.scheduler_.RunAside([bench = bench_] { bench->matches.reset(); },
                              lifeline_.Guard([this] { Leave(); }));
  }

 private:
  void Begin() {
    if (bench_->request.has_setup()) return Work(&Workbench::Plan, &Session::OnPlanned);
    if (!MayStepHere()) return Work(&Workbench::Step, &Session::OnAnswered);
    bench_->Do(&Workbench::Step, desk_.scheduler_);
    bench_->status.ok() ? OnAnswered() : End(bench_->status);
  }

  // Only where there is no live match or other stream to delay.
  bool MayStepHere() const {
    return !player_ && desk_.sessions_.size() == 1 && bench_->took < kQuickStep;
  }

  void Work(Workbench::Job job, void (Session::*next)()) {
    working_ = true;
    desk_.scheduler_.RunAside(
        [bench = bench_, job, &clock = desk_.scheduler_] { bench->Do(job, clock); },
        lifeline_.Guard([this, next] {
          working_ = false;
          if (player_) desk_.quota_.Charge(*player_, bench_->took, desk_.scheduler_.Now());
          bench_->status.ok() && stream_->open() ? (this->*next)() : End(bench_->status);
        }));
  }

  void OnPlanned() {
    if (player_) {
      const size_t bytes = bench_->plan->Bytes();
      const absl::Status room = desk_.quota_.Resize(*player_, bytes_, bytes);
      if (!room.ok()) return End(room);
      bytes_ = bytes;
    }
    Work(&Workbench::Build, &Session::OnAnswered);
  }

  void OnAnswered() {
    stream_->Write(std::move(bench_->answer));
    answering_ = false;
    if (stream_->unsent() == 0) stream_->Read();
  }

  void Leave() {
    if (player_) {
      desk_.quota_.Resize(*player_, bytes_, 0).IgnoreError();
      desk_.quota_.CloseStream(*player_);
    }
    desk_.sessions_.erase(stream_.get());
  }

  PracticeDesk& desk_;
  std::shared_ptr<Stream> stream_;
  std::optional<PlayerKey> player_;
  std::shared_ptr<Workbench> bench_ = std::make_shared<Workbench>();
  // Whether a message has come whose answer is not yet written.
  bool answering_ = false;
  // Whether `bench_` is in use aside.
  bool working_ = false;
  size_t bytes_ = 0;
  std::unique_ptr<host::Alarm> begin_;
  host::Lifeline lifeline_;
};

PracticeDesk::PracticeDesk(host::Scheduler& scheduler) : scheduler_(scheduler) {}

PracticeDesk::~PracticeDesk() = default;

void PracticeDesk::Serve(v1::PracticeRequest first, std::shared_ptr<Stream> stream,
                         std::optional<PlayerKey> player) {
  if (!stream->open()) return;
  if (player) {
    const absl::Status allowed = quota_.OpenStream(*player, scheduler_.Now());
    if (!allowed.ok()) return stream->Finish(allowed);
  }
  std::unique_ptr<Session>& session = sessions_[stream.get()];
  session = std::make_unique<Session>(*this, std::move(stream), player);
  session->Take(first);
}

void PracticeDesk::Dismiss(const Stream& stream, const absl::Status& status) {
  if (stream.open()) sessions_.at(&stream)->End(status);
}

}  // namespace darkforest
