#include "services/match/server/admission.h"

#include <utility>

#include "common/base/status.h"
#include "services/match/host/live_match.h"

namespace darkforest {
namespace {

// However many new streams come, the registry is asked no more often.
constexpr absl::Duration kBetweenQuestions = absl::Milliseconds(200);

absl::Status CheckMayEnter(const Caller& caller, const v1::Identity& identity) {
  DF_RETURN_IF_ERROR(caller.Permit(identity.role()));
  if (!identity.banned()) return absl::OkStatus();
  return Refusal(absl::StatusCode::kPermissionDenied, "banned",
                 "a banned player cannot practise here; run darkforest-match --practice-only");
}

}  // namespace

Admission::Admission(host::Scheduler& scheduler, HostingClient& registry,
                     absl::Duration recheck_every, Dismiss dismiss)
    : scheduler_(scheduler),
      registry_(registry),
      recheck_every_(recheck_every),
      dismiss_(std::move(dismiss)),
      ask_(scheduler.NewAlarm([this] { Ask(); })) {}

void Admission::Enter(std::shared_ptr<Stream> stream, Admit admit) {
  clients_.push_back({std::move(stream), std::move(admit)});
  if (!asking_) ask_->SetAt(answered_at_ + kBetweenQuestions);
}

void Admission::Ask() {
  std::erase_if(clients_, [](const Client& client) { return !client.stream->open(); });
  asking_ = !clients_.empty();
  if (!asking_) return;
  v1::IdentifyTokensRequest request;
  for (const Client& client : clients_) {
    request.add_token_hashes(AsString(*client.stream->caller().token_hash));
  }
  registry_.Call(request, std::bind_front(&Admission::OnAnswer, this, clients_.size()));
}

void Admission::OnAnswer(size_t asked, const absl::StatusOr<v1::IdentifyTokensResponse>& answer) {
  const bool answered = answer.ok() && std::cmp_equal(answer->identities_size(), asked);
  for (size_t i = 0; i < asked; ++i) {
    if (answered) {
      Judge(clients_[i], answer->identities(static_cast<int>(i)));
    } else if (clients_[i].admit) {
      clients_[i].stream->Finish(host::RegistryAway());
    }
  }
  asking_ = false;
  answered_at_ = scheduler_.Now();
  ask_->SetAt(answered_at_ + (clients_.size() > asked ? kBetweenQuestions : recheck_every_));
}

void Admission::Judge(Client& client, const v1::Identity& identity) {
  const absl::Status allowed = CheckMayEnter(client.stream->caller(), identity);
  if (!allowed.ok()) {
    client.admit ? client.stream->Finish(allowed) : dismiss_(*client.stream, allowed);
  } else if (client.admit) {
    std::exchange(client.admit, nullptr)(identity);
  }
}

}  // namespace darkforest
