#include "tools/sandbox/match_log.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace darkforest {
namespace {

constexpr int kMostListedLosses = 100;

}  // namespace

void MatchLog::AddCpuOfTick(absl::Duration cpu) {
  log_.set_slowest_tick_us(std::clamp<int64_t>(absl::ToInt64Microseconds(cpu),
                                               log_.slowest_tick_us(),
                                               std::numeric_limits<uint32_t>::max()));
}

void MatchLog::AddLoss(TickNumber tick, absl::string_view why, bool out) {
  const std::string reason = absl::StrCat("It ", why, absl::EndsWith(why, ".") ? "" : ".");
  if (!log_.lost().empty()) {
    v1::LostTicks& latest = *log_.mutable_lost()->rbegin();
    if (latest.last() + 1 == tick.value() && latest.reason() == reason) {
      return latest.set_last(tick.value());
    }
  }
  if (log_.lost_size() >= kMostListedLosses + (out ? 1 : 0)) {
    ++unlisted_losses_;
    return;
  }
  v1::LostTicks& lost = *log_.add_lost();
  lost.set_first(tick.value());
  lost.set_last(tick.value());
  lost.set_reason(reason);
}

v1::BotLog MatchLog::Take() {
  if (unlisted_losses_ > 0) {
    output_.Add(absl::StrCat("[Lost ticks that are not listed: ", unlisted_losses_, ".]"));
  }
  MatchLog taken = std::exchange(*this, {});
  taken.log_.set_output(taken.output_.Text());
  return std::move(taken.log_);
}

}  // namespace darkforest
