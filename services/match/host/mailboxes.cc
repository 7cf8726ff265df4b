#include "services/match/host/mailboxes.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"

namespace darkforest::host {

Mailboxes::Mailboxes(const Match& match, absl::Time now)
    : max_steps_(match.rules().max_steps),
      boxes_(match.seats()),
      closed_at_(match.tick().value(), now) {}

std::optional<v1::Verdict> Mailboxes::Deliver(SeatNumber seat, const v1::PlayRequest& request,
                                              absl::Time now) {
  Box& box = boxes_[seat];
  const uint32_t named = request.chain().tick();
  const auto refuse = [&](v1::VerdictKind kind, uint32_t& count, const auto&... reason) {
    ++count;
    v1::Verdict verdict;
    verdict.set_tick(named);
    verdict.set_kind(kind);
    verdict.set_reason(absl::StrCat(reason...));
    return verdict;
  };
  const auto invalid = [&](const auto&... reason) {
    return refuse(v1::VERDICT_KIND_INVALID, box.refusals.invalid, reason...);
  };

  if (request.has_ready()) return invalid("send ready only once, after a join with wait_for_ready");
  if (!request.has_chain()) return invalid("every message after join must be a chain");
  if (named < tick()) {
    const int64_t late_by_ms =
        absl::ToInt64Milliseconds(absl::Ceil(now - closed_at_[named], absl::Milliseconds(1)));
    v1::Verdict verdict =
        refuse(v1::VERDICT_KIND_LATE, box.refusals.late, "tick ", named, " closed ", late_by_ms,
               " ms before this chain came; answer the latest view, and name its tick");
    verdict.set_late_by_ms(late_by_ms);
    return verdict;
  }
  if (named > tick() || !open_) {
    return invalid("tick ", named, " is not open yet; name the tick of the view that you answer");
  }
  if (box.answered) {
    return refuse(v1::VERDICT_KIND_NOT_FIRST, box.refusals.not_first,
                  "your first valid chain for tick ", named, " stands");
  }
  const absl::StatusOr<Chain> chain = Chain::FromProto(request.chain(), max_steps_);
  if (!chain.ok()) return invalid(SentenceOf(chain.status()));
  box.answered = true;
  moves_.push_back({seat, *chain});
  return std::nullopt;
}

void Mailboxes::Withdraw(SeatNumber seat) {
  boxes_[seat].answered = false;
  std::erase_if(moves_, [seat](const Move& move) { return move.seat == seat; });
}

TickInput Mailboxes::Close(absl::Time now) {
  open_ = false;
  closed_at_.push_back(now);
  TickInput input{.moves = moves_};
  moves_.clear();
  for (const SeatNumber seat : FirstSeats(boxes_.size())) {
    if (refused(seat) > 0) input.refusals.emplace_back(boxes_[seat].refusals).seat = seat;
    boxes_[seat] = {};
  }
  return input;
}

uint32_t Mailboxes::refused(SeatNumber seat) const {
  const RefusalCounts& counts = boxes_[seat].refusals;
  return counts.late + counts.invalid + counts.not_first;
}

}  // namespace darkforest::host
