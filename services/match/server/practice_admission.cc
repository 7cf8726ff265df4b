#include "services/match/server/practice_admission.h"

#include <functional>
#include <utility>

#include "common/base/status.h"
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

PracticeAdmission::PracticeAdmission(host::Scheduler& scheduler, HostingClient& registry,
                                     PracticeSessions& sessions)
    : scheduler_(scheduler),
      registry_(registry),
      sessions_(sessions),
      ask_again_(scheduler.NewAlarm([this] { Ask(); })) {}

void PracticeAdmission::Enter(v1::PracticeRequest first, std::shared_ptr<Stream> stream) {
  clients_.push_back({std::move(stream), std::move(first)});
  if (!asking_) Ask();
}

void PracticeAdmission::Ask() {
  std::erase_if(clients_, [](const Client& client) { return !client.stream->open(); });
  asking_ = !clients_.empty();
  if (!asking_) return;
  v1::IdentifyTokensRequest request;
  for (const Client& client : clients_) {
    request.add_token_hashes(AsString(*client.stream->caller().token_hash));
  }
  registry_.Call(request, std::bind_front(&PracticeAdmission::OnAnswer, this, clients_.size()));
}

void PracticeAdmission::OnAnswer(size_t asked,
                                 const absl::StatusOr<v1::IdentifyTokensResponse>& answer) {
  const bool answered = answer.ok() && std::cmp_equal(answer->identities_size(), asked);
  for (size_t i = 0; i < asked; ++i) {
    if (answered) {
      Judge(clients_[i], answer->identities(static_cast<int>(i)));
    } else if (clients_[i].first) {
      clients_[i].stream->Finish(host::RegistryAway());
    }
  }
  ask_again_->SetAt(scheduler_.Now() + kIdentifyEvery);
}

void PracticeAdmission::Judge(Client& client, const v1::Identity& identity) {
  const absl::Status allowed = CheckMayPractise(client.stream->caller(), identity);
  if (!allowed.ok()) {
    client.first ? client.stream->Finish(allowed) : sessions_.Dismiss(*client.stream, allowed);
  } else if (client.first) {
    sessions_.Serve(*std::exchange(client.first, std::nullopt), client.stream,
                    PlayerKey(identity.season(), identity.player()));
  }
}

}  // namespace darkforest
