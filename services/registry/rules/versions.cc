#include "services/registry/rules/versions.h"

#include <algorithm>
#include <utility>

namespace darkforest::registry {
namespace {

void SetState(SubmittedBot& bot, uint32_t version, v1::VersionState state) {
  if (bot.Has(version)) bot.versions[version - 1].state = state;
}

}  // namespace

uint32_t SubmittedBot::WithHash(absl::string_view hash) const {
  const auto found = std::ranges::find(
      versions, hash, [](const VersionRecord& version) { return AsView(version.hash); });
  return found == versions.end() ? 0 : found - versions.begin() + 1;
}

bool HasSubmittedBot(const v1::MatchOpened& match) {
  return std::ranges::any_of(match.seats(),
                             [](const v1::Seat& seat) { return seat.version() != 0; });
}

Versions::Versions(absl::Span<const VersionRecord> records) {
  for (const VersionRecord& record : records) {
    SubmittedBot& bot = bots_[record.player];
    bot.versions.push_back(record);
    if (record.state == v1::VERSION_STATE_PLAYING) bot.playing = bot.versions.size();
    if (record.state == v1::VERSION_STATE_CHECKING) bot.waiting = bot.versions.size();
  }
}

const SubmittedBot& Versions::Of(PlayerNumber player) const {
  static const auto* const none = new SubmittedBot;
  const auto found = bots_.find(player);
  return found == bots_.end() ? *none : found->second;
}

std::vector<VersionRecord> Versions::Records() const {
  std::vector<VersionRecord> records;
  for (const auto& [player, bot] : bots_) {
    records.insert(records.end(), bot.versions.begin(), bot.versions.end());
  }
  return records;
}

bool Versions::CanApply(const v1::VersionSubmitted& submitted) const {
  const SubmittedBot& bot = Of(PlayerOf(submitted));
  const uint32_t earlier = bot.WithHash(submitted.hash());
  return FromBytes(submitted.hash()).has_value() &&
         submitted.version() == (earlier != 0 ? earlier : bot.versions.size() + 1);
}

bool Versions::CanApply(const v1::VersionChecked& checked) const {
  return checked.version() != 0 && checked.version() == Of(PlayerOf(checked)).waiting;
}

void Versions::Apply(const v1::VersionSubmitted& submitted, Instant now) {
  SubmittedBot& bot = bots_[PlayerOf(submitted)];
  if (!bot.Has(submitted.version())) {
    bot.versions.push_back({.hash = FromBytes(submitted.hash()).value_or(Bytes32{}),
                            .submitted_at = now,
                            .player = PlayerOf(submitted),
                            .size = static_cast<uint32_t>(submitted.size())});
  }
  ++bot.versions[submitted.version() - 1].submissions;
  SetState(bot, bot.waiting, v1::VERSION_STATE_REPLACED);
  bot.waiting = submitted.version() == bot.playing ? 0 : submitted.version();
  SetState(bot, bot.waiting, v1::VERSION_STATE_CHECKING);
}

void Versions::Apply(const v1::VersionChecked& checked) {
  SubmittedBot& bot = bots_[PlayerOf(checked)];
  const uint32_t version = std::exchange(bot.waiting, 0);
  if (!checked.passed()) return SetState(bot, version, v1::VERSION_STATE_FAILED);
  SetState(bot, std::exchange(bot.playing, version), v1::VERSION_STATE_REPLACED);
  SetState(bot, version, v1::VERSION_STATE_PLAYING);
}

}  // namespace darkforest::registry
