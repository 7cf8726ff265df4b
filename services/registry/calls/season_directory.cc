#include "services/registry/calls/season_directory.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "common/base/status.h"

namespace darkforest::registry {
namespace {

constexpr absl::Duration kUnloadAfter = absl::Minutes(5);
// Listings overlap, since a row's `noted_at` is set some time before the row is committed.
constexpr absl::Duration kListingOverlap = absl::Seconds(10);
// Only a full list shows that an unloaded season's row has gone back in time.
constexpr absl::Duration kListAllEvery = absl::Minutes(1);

uint64_t PrefixOf(absl::string_view token_hash) {
  uint64_t prefix = 0;
  std::memcpy(&prefix, token_hash.data(), sizeof prefix);
  return prefix;
}

v1::Season WithoutMap(v1::Season season) {
  // Unlike clearing it, this frees its memory.
  delete season.mutable_settings()->mutable_matches()->release_map();
  return season;
}

absl::Status UnknownSeason(uint32_t season) {
  return Refusal(absl::StatusCode::kNotFound, "unknown_season", "there is no season ", season,
                 "; `darkforest season list` shows those there are");
}

}  // namespace

absl::Status SeasonDirectory::Refresh() {
  if (too_old_.ok() && std::exchange(refreshed_in_, pass_) != pass_) {
    refreshed_ = ReadRows(/*all=*/absl::AbsDuration(clock_ - listed_all_at_) >= kListAllEvery);
  }
  return too_old_.ok() ? refreshed_ : too_old_;
}

absl::Status SeasonDirectory::ReadRows(bool all) {
  DF_ASSIGN_OR_RETURN(
      std::vector<SeasonRow> rows,
      store_.ListSeasons(all ? absl::InfinitePast() : listed_at_ - kListingOverlap));
  if (all) {
    ForgetFrom(rows.empty() ? 1 : rows.back().id + 1);
  } else {
    std::set<uint32_t> unlisted = loaded_;
    uint32_t next_new = count() + 1;
    for (const SeasonRow& row : rows) {
      unlisted.erase(row.id);
      if (row.id > next_new) return ReadRows(/*all=*/true);
      if (row.id == next_new) ++next_new;
    }
    for (const uint32_t season : unlisted) {
      DF_ASSIGN_OR_RETURN(rows.emplace_back(), store_.ReadSeason(season));
      if (rows.back().last_event == 0) return ReadRows(/*all=*/true);
    }
  }
  DF_ASSIGN_OR_RETURN(clock_, store_.Now());
  for (const SeasonRow& row : rows) {
    Follow(row);
    // At a start, so that old seasons are never all in memory together.
    if (listed_at_ == absl::InfinitePast()) UnloadIfUnused(row.id);
  }
  listed_at_ = clock_;
  if (all) listed_all_at_ = clock_;
  return absl::OkStatus();
}

absl::StatusOr<SeasonRunner*> SeasonDirectory::Use(uint32_t season) {
  if (season > count()) DF_RETURN_IF_ERROR(Refresh());
  if (season > count() || season == 0) return UnknownSeason(season);
  if (Entry& entry = seasons_[season - 1]; entry.unloaded || entry.followed_in != pass_) {
    DF_ASSIGN_OR_RETURN(const SeasonRow row, store_.ReadSeason(season));
    if (row.last_event == 0) return UnknownSeason(season);
    DF_ASSIGN_OR_RETURN(clock_, store_.Now());
    entry.unloaded.reset();
    Follow(row);
  }
  DF_RETURN_IF_ERROR(too_old_);
  seasons_[season - 1].used_at = clock_;
  return seasons_[season - 1].runner.get();
}

void SeasonDirectory::Follow(const SeasonRow& row) {
  while (count() < row.id) AddUnloaded();
  Entry& entry = seasons_[row.id - 1];
  entry.followed_in = pass_;
  if (entry.unloaded) {
    if (entry.runner->tip() == LogTip{row.last_event, row.head} && !row.from_backup) return;
    entry.unloaded.reset();
    if (entry.runner->tip().event != 0) entry.used_at = clock_;
  }
  loaded_.insert(row.id);
  entry.runner->Follow(row, clock_);
  if (IsTooOld(entry.runner->status())) too_old_.Update(entry.runner->status());
}

void SeasonDirectory::AddUnloaded() {
  const bool watched = listed_at_ != absl::InfinitePast();
  Entry& entry = seasons_.emplace_back();
  entry.runner = std::make_unique<SeasonRunner>(store_, observer_, options_, count(),
                                                entropy_.NextBytes32(), watched);
  entry.unloaded.emplace().description.set_id(count());
}

SeasonRunner& SeasonDirectory::Add() {
  AddUnloaded();
  seasons_.back().unloaded.reset();
  Follow({.id = count()});
  return *seasons_.back().runner;
}

void SeasonDirectory::RemoveLast() {
  loaded_.erase(count());
  seasons_.pop_back();
}

// Seasons are numbered in order, so a rewind that took one took all the later ones.
void SeasonDirectory::ForgetFrom(uint32_t season) {
  for (; count() >= season; RemoveLast()) {
    observer_.Warn(absl::StrCat("season ", count(), " is gone from the database"));
    observer_.LogRewound(count());
    seasons_.back().runner->RefuseAll(
        Refusal(absl::StatusCode::kNotFound, "unknown_season",
                "the database went back to before this season was created; ask the organiser "
                "which season to join"));
  }
}

void SeasonDirectory::UnloadIfUnused(uint32_t season) {
  SeasonRunner* const runner = IfLoaded(season);
  if (runner == nullptr || !runner->IsAtRest()) return;
  Entry& entry = seasons_[season - 1];
  if (absl::AbsDuration(clock_ - entry.used_at) < kUnloadAfter) return;

  const ReadContext context = runner->context();
  entry.unloaded = {WithoutMap(context.Describe()), context.season.requests()};
  const Roster& roster = context.season.roster();
  for (const PlayerNumber player : roster.numbers()) {
    unloaded_tokens_.emplace(PrefixOf(AsView(roster[player].token_hash)), season);
  }
  for (const v1::StoredToken& token : context.season.facts().tokens()) {
    unloaded_tokens_.emplace(PrefixOf(token.hash()), season);
  }
  runner->Unload();
  loaded_.erase(season);
}

SeasonRunner* SeasonDirectory::IfLoaded(uint32_t season) const {
  return loaded_.contains(season) ? seasons_[season - 1].runner.get() : nullptr;
}

v1::Season SeasonDirectory::Describe(uint32_t season) const {
  const Entry& entry = seasons_[season - 1];
  if (!entry.unloaded) return WithoutMap(entry.runner->context().Describe());
  v1::Season description = entry.unloaded->description;
  description.set_now(absl::ToUnixSeconds(clock_));
  return description;
}

absl::StatusOr<uint32_t> SeasonDirectory::WithToken(const Bytes32& token_hash) const {
  absl::Status unreadable;
  uint32_t newest = 0;
  for (const uint32_t season : std::views::reverse(loaded_)) {
    const SeasonRunner& runner = *seasons_[season - 1].runner;
    unreadable.Update(runner.status());
    if (!runner.KnowsToken(token_hash)) continue;
    if (!runner.context().season.ended()) return season;
    newest = std::max(newest, season);
  }
  const uint64_t prefix = PrefixOf(AsView(token_hash));
  for (auto found = unloaded_tokens_.lower_bound(std::pair(prefix, 0U));
       found != unloaded_tokens_.end() && found->first == prefix; ++found) {
    const uint32_t season = found->second;
    if (season <= count() && !loaded_.contains(season)) newest = std::max(newest, season);
  }
  // A season that is being read again may be a final, whose players must not be told "ended".
  if (newest != 0 && (unreadable.ok() || IsDamage(unreadable))) return newest;
  DF_RETURN_IF_ERROR(unreadable);
  return 0;
}

absl::StatusOr<uint32_t> SeasonDirectory::WithRequest(const std::string& request_id) const {
  for (uint32_t season = 1; season <= count(); ++season) {
    const auto& [runner, unloaded, followed_in, used_at] = seasons_[season - 1];
    if (IsDamage(runner->status())) continue;
    DF_RETURN_IF_ERROR(runner->status());
    if ((unloaded ? unloaded->requests : runner->context().season.requests())
            .contains(request_id)) {
      return season;
    }
  }
  return 0;
}

}  // namespace darkforest::registry
