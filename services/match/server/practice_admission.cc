#include "services/match/server/practice_door.h"

#include <functional>
#include <utility>

#include "common/core/status.h"
#include "services/match/host/live_match.h"

namespace darkforest {
namespace {

constexpr absl::Duration kIdentifyEvery = absl::Milliseconds(200);

absl::Status CheckMayPractise(const Caller& caller, const v1::Identity& identity) {
  if (!identity.banned()) return caller.Permit(identity.role());
  return Refusal(absl::StatusCode::kPermissionDenied, "banned",
                 "a banned player cannot practise here; run darkforest-match --practice-only");
}

}  // namespace

PracticeDoor::PracticeDoor(host::Scheduler& scheduler, HostingClient& registry, PracticeDesk& desk)
    : scheduler_(scheduler),
      registry_(registry),
      desk_(desk),
      ask_again_(scheduler.NewAlarm([this] { Ask(); })) {}

void PracticeDoor::Enter(v1::PracticeRequest first, std::shared_ptr<Stream> stream) {
  guests_.push_back({std::move(stream), std::move(first)});
  if (!asking_) Ask();
}

void PracticeDoor::Ask() {
  std::erase_if(guests_, [](const Guest& guest) { return !guest.stream->open(); });
  asking_ = !guests_.empty();
  if (!asking_) return;
  v1::IdentifyTokensRequest request;
  for (const Guest& guest : guests_) {
    request.add_token_hashes(AsString(*guest.stream->caller().token_hash));
  }
  registry_.Call(request, std::bind_front(&PracticeDoor::OnAnswer, this, guests_.size()));
}

void PracticeDoor::OnAnswer(size_t asked,
                            const absl::StatusOr<v1::IdentifyTokensResponse>& answer) {
  const bool answered = answer.ok() && std::cmp_equal(answer->identities_size(), asked);
  for (size_t i = 0; i < asked; ++i) {
    if (answered) {
      Judge(guests_[i], answer->identities(static_cast<int>(i)));
    } else if (guests_[i].first) {
      guests_[i].stream->Finish(host::RegistryAway());
    }
  }
  ask_again_->SetAt(scheduler_.Now() + kIdentifyEvery);
}

void PracticeDoor::Judge(Guest& guest, const v1::Identity& identity) {
  const absl::Status allowed = CheckMayPractise(guest.stream->caller(), identity);
  if (!allowed.ok()) {
    guest.first ? guest.stream->Finish(allowed) : desk_.Dismiss(*guest.stream, allowed);
  } else if (guest.first) {
    desk_.Serve(*std::exchange(guest.first, std::nullopt), guest.stream,
                PlayerKey(identity.season(), identity.player()));
  }
}

}  // namespace darkforest
