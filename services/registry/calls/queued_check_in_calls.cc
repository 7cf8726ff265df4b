#include "services/registry/calls/queued_check_in_calls.h"

#include "services/registry/rules/commands.h"

namespace darkforest::registry {

void QueuedCheckInCalls::Note(const v1::Event& event) {
  if (queued_.empty()) return;
  const PlayerNumber player =
      event.has_checked_in() ? PlayerOf(event.checked_in()) : PlayerOf(event.check_in_dropped());
  const auto [first, last] = queued_.equal_range(player);
  for (auto call = first; call != last; ++call)
    decided_.emplace_back(event, std::move(call->second));
  queued_.erase(first, last);
}

void QueuedCheckInCalls::Deliver(const v1::Receipt& receipt) {
  for (auto& [event, done] : std::exchange(decided_, {})) {
    if (event.has_check_in_dropped()) {
      done(CheckInRefusal(event.check_in_dropped()));
      continue;
    }
    v1::CheckInResponse response = CheckInReply(std::move(event), /*repeat=*/false);
    *response.mutable_receipt() = receipt;
    done(std::move(response));
  }
}

void QueuedCheckInCalls::RefuseAll(const absl::Status& status) {
  for (auto& [player, done] : std::exchange(queued_, {})) done(status);
  for (auto& [event, done] : std::exchange(decided_, {})) done(status);
}

}  // namespace darkforest::registry
