#include "tools/audit/auditor.h"

#include <algorithm>

#include "common/base/hash.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/wording/wording.h"
#include "google/protobuf/util/message_differencer.h"
#include "services/match/replay/missed_ticks.h"
#include "services/match/replay/playback.h"
#include "services/match/replay/replay.h"
#include "services/registry/rules/retention.h"
#include "services/registry/rules/views.h"
#include "tools/audit/redecide.h"

namespace darkforest::audit {
namespace {

constexpr uint32_t kLeadersShown = 10;
constexpr size_t kLongestDifference = 300;

// Fails with the first field in which `given` differs, as "modified: field: expected -> given".
absl::Status CheckSame(const google::protobuf::Message& expected,
                       const google::protobuf::Message& given, absl::string_view complaint) {
  // Equal bytes are the usual case, and far quicker to compare than fields.
  if (expected.SerializeAsString() == given.SerializeAsString()) return absl::OkStatus();
  std::string differences;
  google::protobuf::util::MessageDifferencer differencer;
  differencer.ReportDifferencesToString(&differences);
  if (differencer.Compare(expected, given)) return absl::OkStatus();
  differences.resize(std::min({differences.find('\n'), differences.size(), kLongestDifference}));
  return absl::DataLossError(absl::StrCat(complaint, " (", Printable(differences), ")"));
}

template <typename... Pieces>
absl::Status WrongEvent(uint64_t number, const Pieces&... why) {
  return Refusal(absl::StatusCode::kDataLoss, "wrong_event", "event ", number, " ", why...);
}

// Whether the event prunes replays that `keep_replays` would have kept.
bool IsPrunedEarly(const registry::Season& season, const v1::Event& event) {
  if (!event.has_replays_pruned()) return false;
  const std::optional<registry::Instant> kept_since = KeptSince(season, season.last_time());
  return !kept_since || event.replays_pruned().before() > kept_since->value();
}

}  // namespace

absl::Status Auditor::CheckEvent(absl::string_view stored,
                                 std::optional<absl::string_view> replay) {
  const uint64_t number = last_event() + 1;
  v1::Event event;
  if (!event.ParseFromArray(stored.data(), static_cast<int>(stored.size()))) {
    return WrongEvent(number, "cannot be read");
  }
  DF_RETURN_IF_ERROR(registry::CheckIsUnderstood(event));
  const bool has_replay = event.has_match_scored() && replay.has_value();
  // These two name the winner.
  if (event.has_season_ended() || event.has_season_finalised()) season_.Recount();
  absl::Status status = CheckAgainstRules(event, stored);
  if (status.ok() && has_replay) status = Rerun(event.match_scored(), *replay);
  if (status.ok()) sequencer_sources_.Observe(season_, event);
  if (status.ok()) status = season_.ApplyInBulk(event, v1::EventSecrets::default_instance());
  if (!status.ok()) {
    return WrongEvent(number, "(", DescribeEvent(event), ") is wrong: ", status.message());
  }
  head_ = NextHead(head_, stored);
  receipts_.Observe(event, head_);
  Count(event, has_replay);
  // The event may have changed the standings, so an export gives them again from the start.
  next_page_tokens_.clear();
  report_.set_standings_compared(false);
  return absl::OkStatus();
}

absl::Status Auditor::CheckAgainstRules(const v1::Event& event, absl::string_view stored) {
  const registry::Decision decided = Redecide(season_, event);
  if (!decided.ok()) {
    if (ReasonOf(decided.status()).empty()) return decided.status();
    return absl::DataLossError(absl::StrCat("the rules refuse it as ", decided.status().message()));
  }
  if (decided->SerializeToString(&decided_bytes_) && decided_bytes_ == stored) {
    return absl::OkStatus();
  }
  if (decided->kind_case() != event.kind_case()) {
    return absl::DataLossError(
        decided->has_checked_in()
            ? "a check-in that the sequencer had released must be rolled first"
            : absl::StrCat("by the rules, this comes first: ", DescribeEvent(*decided)));
  }
  return CheckSame(*decided, event, "it differs from what the rules give");
}

absl::Status Auditor::Rerun(const v1::MatchScored& scored, absl::string_view file) const {
  if (AsView(Sha256({file})) != scored.replay_hash()) {
    return absl::DataLossError("the replay does not fit the hash that was published");
  }
  DF_ASSIGN_OR_RETURN(const Replay replay, DecodeReplay(file));
  const v1::MatchOpened& opened = season_.running().at(scored.match()).opened();
  v1::ReplayHeader header;
  header.set_season(season_.id());
  header.set_match(opened.match());
  header.set_round(opened.round());
  *header.mutable_settings() = season_.facts().round_settings();
  header.set_seed(scored.seed());
  *header.mutable_seats() = opened.seats();
  *header.mutable_result() = scored.result();
  DF_RETURN_IF_ERROR(CheckSame(header, replay.header, "its replay differs from the log"));
  DF_RETURN_IF_ERROR(VerifyReplay(replay));
  if (!scored.missed_ticks().empty() &&
      !std::ranges::equal(scored.missed_ticks(), MissedTicks(replay))) {
    return absl::DataLossError("its counts of missed ticks differ from the replay's");
  }

  for (int seat = 0; seat < opened.seats_size(); ++seat) {
    const registry::PlayerNumber player = registry::PlayerOf(opened.seats(seat));
    if (scored.result().seats(seat).death().cause() == v1::DEATH_CAUSE_REMOVED &&
        (player == registry::kNobody || season_.roster().IsActive(player))) {
      return absl::DataLossError(
          absl::StrCat(opened.seats(seat).name(),
                       " was removed from the match without being out of the season"));
    }
  }
  return absl::OkStatus();
}

void Auditor::Count(const v1::Event& event, bool has_replay) {
  if (event.has_checked_in()) {
    report_.set_check_ins(report_.check_ins() + 1);
  } else if (has_replay) {
    report_.set_matches_rerun(report_.matches_rerun() + 1);
  } else if (event.has_match_scored()) {
    matches_without_replay_.push_back(event.match_scored().match());
  } else if (event.has_restarted()) {
    report_.set_restarts(report_.restarts() + 1);
  } else if (event.has_secret_replaced()) {
    report_.set_secrets_replaced(report_.secrets_replaced() + 1);
  } else if (event.has_outage() || event.has_restored() || event.has_match_voided() ||
             IsPrunedEarly(season_, event) || event.registered().has_qualified()) {
    *report_.add_unproved() = event;
  } else if (event.has_banned() || event.has_unbanned() || event.has_points_adjusted() ||
             event.has_score_voided() || event.has_renamed() || event.has_announced() ||
             event.has_season_finalised()) {
    *report_.add_rulings() = event;
  }
}

absl::Status Auditor::CheckStandings(const v1::ListStandingsResponse& shown) {
  season_.Recount();
  v1::ListStandingsRequest request;
  request.set_ranking(shown.ranking());
  request.set_page_size(limits::kPageSize);
  request.set_page_token(next_page_tokens_[shown.ranking()]);
  DF_ASSIGN_OR_RETURN(v1::ListStandingsResponse derived,
                      registry::ListStandings(season_, request, absl::UnixEpoch()));
  next_page_tokens_[shown.ranking()] = derived.next_page_token();
  // Page tokens differ between releases, so only their presence is compared.
  if (!derived.next_page_token().empty() && !shown.next_page_token().empty()) {
    derived.set_next_page_token(shown.next_page_token());
  }
  const absl::Status same = CheckSame(derived, shown, "the standings differ from the events'");
  if (!same.ok()) return Refusal(same.code(), "wrong_standings", same.message());
  report_.set_standings_compared(true);
  return absl::OkStatus();
}

absl::StatusOr<v1::AuditReport> Auditor::Finish() {
  season_.Recount();
  if (last_event() == 0) return WrongEvent(1, "is missing");
  for (const uint32_t match : matches_without_replay_) {
    if (const registry::MatchRecord& record = season_.matches()[match - 1]; record.has_replay) {
      return WrongEvent(record.closed_event, "scores match ", match,
                        ", whose replay is missing although it was not pruned");
    }
  }
  v1::AuditReport report = report_;
  DF_RETURN_IF_ERROR(receipts_.Finish(season_.facts(), report));
  report.set_matches_pruned(matches_without_replay_.size());
  sequencer_sources_.AddTo(report);

  const absl::Time then = registry::TimeOf(season_.last_time());
  v1::Season& season = *report.mutable_season() = registry::DescribeSeason(season_, then);
  season.mutable_head()->set_head(AsString(head_));
  season.mutable_settings()->mutable_matches()->clear_map();
  v1::ListStandingsRequest top;
  top.set_page_size(kLeadersShown);
  DF_ASSIGN_OR_RETURN(const auto standings, registry::ListStandings(season_, top, then));
  *report.mutable_leaders() = standings.standings();
  return report;
}

}  // namespace darkforest::audit
