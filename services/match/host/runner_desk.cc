#include "services/match/host/runner_desk.h"

#include <functional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/match/host/submitted_seats.h"

namespace darkforest::host {
namespace {

// A runner that takes over many matches gets their histories a few at a time. That bounds the
// host's memory, and lets the first of them carry on early.
constexpr int kHistoriesAtOnce = 4;

}  // namespace

void RunnerDesk::Enter(std::shared_ptr<Stream> stream) {
  RunnerLink& runner = runners_.emplace_back(
      environment_.scheduler, std::move(stream),
      RunnerLink::Callbacks{.on_message = std::bind_front(&RunnerDesk::Receive, this),
                            .on_room = std::bind_front(&RunnerDesk::SendHistories, this),
                            .on_end = std::bind_front(&RunnerDesk::OnEnd, this)});
  for (const auto& [offer, seats] : offers_) {
    if (seats->runner() == nullptr) seats->SendOffer(runner);
  }
}

void RunnerDesk::Offer(SubmittedSeats& seats) {
  offers_[++offers_made_] = &seats;
  seats.OnOffered(offers_made_);
  for (RunnerLink& runner : runners_) seats.SendOffer(runner);
}

void RunnerDesk::Withdraw(SubmittedSeats& seats) {
  if (offers_.erase(seats.offer()) == 0) return;
  if (seats.runner() != nullptr) {
    seats.runner()->SendWithdrawn(seats.offer());
  } else {
    for (RunnerLink& runner : runners_) runner.SendWithdrawn(seats.offer());
  }
  seats.OnOffered(0);
}

int RunnerDesk::Sweep() {
  runners_.remove_if([](const RunnerLink& runner) { return runner.ended(); });
  return static_cast<int>(runners_.size());
}

void RunnerDesk::Receive(RunnerLink& runner, const v1::RunMatchesRequest& request) {
  for (const uint64_t offer : request.take()) Take(runner, offer);
  // Answers and releases may have crossed the news that their match was withdrawn.
  for (const v1::MatchAnswers& answers : request.answers()) {
    SubmittedSeats* const seats = HeldBy(runner, answers.offer());
    if (seats == nullptr) continue;
    if (const absl::Status taken = seats->Answer(answers); !taken.ok()) return runner.End(taken);
  }
  for (const uint64_t offer : request.release()) {
    SubmittedSeats* const seats = HeldBy(runner, offer);
    if (seats == nullptr) continue;
    seats->OnHandedBack();
    TakeBack(*seats);
  }
}

void RunnerDesk::Take(RunnerLink& runner, uint64_t offer) {
  if (HeldBy(runner, offer) != nullptr) return;
  const auto found = offers_.find(offer);
  if (found == offers_.end() || found->second->runner() != nullptr) {
    return runner.SendWithdrawn(offer);
  }
  for (RunnerLink& other : runners_) {
    if (&other != &runner) other.SendWithdrawn(offer);
  }
  found->second->Lend(runner);
}

void RunnerDesk::TakeBack(SubmittedSeats& seats) {
  offers_.erase(seats.offer());
  Offer(seats);
}

void RunnerDesk::SendHistories(RunnerLink& runner) {
  int sending = 0;
  for (const auto& [offer, seats] : offers_) {
    if (seats->runner() != &runner || !seats->OwesHistory()) continue;
    seats->PrepareHistory();
    if (++sending == kHistoriesAtOnce) return;
  }
}

void RunnerDesk::OnEnd(RunnerLink& runner) {
  std::vector<SubmittedSeats*> orphans;
  for (const auto& [offer, seats] : offers_) {
    if (seats->runner() == &runner) orphans.push_back(seats);
  }
  for (SubmittedSeats* const seats : orphans) TakeBack(*seats);
  if (orphans.empty()) return;
  environment_.monitor.Warn(
      absl::StrCat("a runner has gone, and its matches are offered again: ", orphans.size()));
}

SubmittedSeats* RunnerDesk::HeldBy(const RunnerLink& runner, uint64_t offer) const {
  const auto found = offers_.find(offer);
  return found != offers_.end() && found->second->runner() == &runner ? found->second : nullptr;
}

}  // namespace darkforest::host
