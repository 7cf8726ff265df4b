#include "services/match/practice/practice_sessions.h"

#include <functional>
#include <string>
#include <utility>

#include "common/base/status.h"
#include "common/game/limits.h"
#include "services/match/host/callback_guard.h"
#include "services/match/practice/practice_matches.h"

namespace darkforest {
namespace {

// Passing a step as quick as this to another thread would add much to its cost.
constexpr absl::Duration kQuickStep = absl::Milliseconds(1);

}  // namespace

// The part of a session that jobs use off the scheduler's thread.
struct PracticeSessions::Work {
  using Job = absl::Status (Work::*)();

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
class PracticeSessions::Session {
 public:
  Session(PracticeSessions& owner, std::shared_ptr<Stream> stream, std::optional<PlayerKey> player)
      : owner_(owner),
        stream_(std::move(stream)),
        player_(std::move(player)),
        begin_(owner.scheduler_.NewAlarm([this] { Begin(); })) {
    stream_->OnMessage<v1::PracticeRequest>([this](v1::PracticeRequest& next) { Take(next); });
    stream_->OnDrained([this] {
      if (!answering_) stream_->Read();
    });
    stream_->OnReadsDone([this] { End(absl::OkStatus()); });
    stream_->OnClosed([this] { End(absl::OkStatus()); });
  }

  ~Session() { stream_->Finish(absl::UnavailableError("the server is gone")); }

  void Take(v1::PracticeRequest& request) {
    work_->request.Swap(&request);
    answering_ = true;
    const absl::Time allowed_at =
        player_ ? owner_.quota_.NextAllowedAt(*player_) : absl::InfinitePast();
    allowed_at <= owner_.scheduler_.Now() ? Begin() : begin_->SetAt(allowed_at);
  }

  void End(const absl::Status& status) {
    stream_->Finish(status);
    if (working_) return;
    working_ = true;
    begin_->Cancel();
    owner_.scheduler_.RunAside([work = work_] { work->matches.reset(); },
                               guard_.Wrap([this] { Leave(); }));
  }

 private:
  void Begin() {
    if (work_->request.has_setup()) return RunJob(&Work::Plan, &Session::OnPlanned);
    if (!MayStepHere()) return RunJob(&Work::Step, &Session::OnAnswered);
    work_->Do(&Work::Step, owner_.scheduler_);
    work_->status.ok() ? OnAnswered() : End(work_->status);
  }

  // A step may run on the scheduler's own thread only if it can delay no live match or other
  // stream.
  bool MayStepHere() const {
    return !player_ && owner_.sessions_.size() == 1 && work_->took < kQuickStep;
  }

  void RunJob(Work::Job job, void (Session::*next)()) {
    working_ = true;
    owner_.scheduler_.RunAside(
        [work = work_, job, &clock = owner_.scheduler_] { work->Do(job, clock); },
        guard_.Wrap([this, next] {
          working_ = false;
          if (player_) owner_.quota_.Charge(*player_, work_->took, owner_.scheduler_.Now());
          work_->status.ok() && stream_->open() ? (this->*next)() : End(work_->status);
        }));
  }

  void OnPlanned() {
    if (player_) {
      const size_t bytes = work_->plan->Bytes();
      const absl::Status room = owner_.quota_.Resize(*player_, bytes_, bytes);
      if (!room.ok()) return End(room);
      bytes_ = bytes;
    }
    RunJob(&Work::Build, &Session::OnAnswered);
  }

  void OnAnswered() {
    stream_->Write(std::move(work_->answer));
    answering_ = false;
    if (stream_->unsent() == 0) stream_->Read();
  }

  void Leave() {
    if (player_) {
      owner_.quota_.Resize(*player_, bytes_, 0).IgnoreError();
      owner_.quota_.CloseStream(*player_);
    }
    owner_.sessions_.erase(stream_.get());
  }

  PracticeSessions& owner_;
  std::shared_ptr<Stream> stream_;
  std::optional<PlayerKey> player_;
  std::shared_ptr<Work> work_ = std::make_shared<Work>();
  // Whether a message has come whose answer is not yet written.
  bool answering_ = false;
  // Whether a job on another thread is using `work_`.
  bool working_ = false;
  size_t bytes_ = 0;
  std::unique_ptr<host::Alarm> begin_;
  host::CallbackGuard guard_;
};

PracticeSessions::PracticeSessions(host::Scheduler& scheduler) : scheduler_(scheduler) {}

PracticeSessions::~PracticeSessions() = default;

void PracticeSessions::Serve(v1::PracticeRequest first, std::shared_ptr<Stream> stream,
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

void PracticeSessions::Dismiss(const Stream& stream, const absl::Status& status) {
  if (stream.open()) sessions_.at(&stream)->End(status);
}

}  // namespace darkforest
