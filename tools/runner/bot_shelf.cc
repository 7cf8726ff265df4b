#include "tools/runner/bot_shelf.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace darkforest::runner {
namespace {

constexpr absl::Duration kLongestIdle = absl::Minutes(10);

std::string HashAndLimits(const v1::VersionId& id, const v1::SubmissionSettings& limits) {
  return id.hash() + limits.SerializeAsString();
}

}  // namespace

BotShelf::Bot BotShelf::Remove(std::list<Idle>::iterator idle) {
  Bot bot = std::move(idle->bot);
  bytes_ -= idle->bytes;
  places_.erase(idle->owner);
  idle_.erase(idle);
  return bot;
}

BotShelf::Bot BotShelf::Take(const v1::VersionId& id, const v1::SubmissionSettings& limits) {
  const auto place = places_.find(Owner(id.season(), id.player()));
  if (place == places_.end()) return nullptr;
  const bool same = place->second->hash_and_limits == HashAndLimits(id, limits);
  Bot bot = Remove(place->second);
  if (same) return bot;
  Discard(std::move(bot));
  return nullptr;
}

void BotShelf::Put(const v1::VersionId& id, const v1::SubmissionSettings& limits, Bot bot) {
  if (!bot->warm()) {
    Discard(std::move(bot));
    return;
  }
  Discard(Take(id, limits));
  const Owner owner(id.season(), id.player());
  // One that is still starting has not been measured.
  const int64_t bytes = bot->memory_bytes() > 0 ? bot->memory_bytes() : Allowance(id, limits);
  bytes_ += bytes;
  places_[owner] = idle_.insert(
      idle_.end(), Idle{owner, HashAndLimits(id, limits), absl::Now(), bytes, std::move(bot)});
}

void BotShelf::Discard(Bot bot) {
  if (!bot) return;
  bot->Stop();
  reaper_.Post([bot = std::move(bot)]() mutable { bot.reset(); });
}

void BotShelf::Trim(int64_t most_bytes, int64_t most_bots) {
  const absl::Time stale = absl::Now() - kLongestIdle;
  while (!idle_.empty() &&
         (bytes_ > most_bytes || std::ssize(idle_) > most_bots || idle_.front().since < stale)) {
    Discard(Remove(idle_.begin()));
  }
}

void BotShelf::NoteMemory(const v1::VersionId& id, int64_t bytes) {
  if (bytes == 0) return;
  Peak& peak = peaks_[Owner(id.season(), id.player())];
  if (peak.hash != id.hash()) peak = {.hash = id.hash()};
  peak.bytes = std::max(peak.bytes, bytes);
}

int64_t BotShelf::Allowance(const v1::VersionId& id, const v1::SubmissionSettings& limits) const {
  const auto peak = peaks_.find(Owner(id.season(), id.player()));
  if (peak == peaks_.end() || peak->second.hash != id.hash()) return limits.memory_bytes();
  return std::min(limits.memory_bytes(), 2 * peak->second.bytes + (16 << 20));
}

}  // namespace darkforest::runner
