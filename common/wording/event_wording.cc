#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/enum_word.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/game/setting_ranges.h"
#include "common/wording/wording.h"

namespace darkforest {
namespace {

// The season file's key of every setting that `settings` holds.
void ListKeys(const google::protobuf::Message& settings, const std::string& table,
              std::vector<std::string>& keys) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  settings.GetReflection()->ListFields(settings, &fields);
  for (const google::protobuf::FieldDescriptor* field : fields) {
    const std::string key = table + KeyOf(*field).name;
    if (field->message_type() == nullptr) {
      keys.push_back(key);
    } else {
      ListKeys(settings.GetReflection()->GetMessage(settings, field), key + ".", keys);
    }
  }
}

std::string DescribeChanges(const v1::SeasonSettings& changes) {
  std::vector<std::string> keys;
  ListKeys(changes, "", keys);
  if (keys.empty()) return "the settings were updated, and stayed the same";
  return "settings changed: " + absl::StrJoin(keys, ", ");
}

std::string Because(const std::string& reason) { return reason.empty() ? "" : ": " + reason; }

std::string DescribeOutage(const v1::Outage& outage) {
  if (outage.cause() == v1::OUTAGE_CAUSE_GRANTED) {
    return absl::StrCat("the organiser granted ",
                        FormatSpan(absl::Seconds(outage.length_seconds())), " more time",
                        Because(outage.reason()));
  }
  return absl::StrCat("every deadline moved ", RoughSpan(outage.length_seconds()),
                      " later for an outage (", EnumWord(outage.cause()), ")");
}

std::string DescribeEntry(const v1::Registered& entry) {
  if (!entry.has_qualified()) return entry.name() + " joined";
  return absl::StrCat(entry.name(), " qualified, from place ", entry.qualified().rank(),
                      " of season ", entry.qualified().season());
}

std::string DescribeDrop(const v1::CheckInDropped& drop) {
  return drop.name() + "'s check-in ended without a roll" +
         Because(drop.reason() == "no_random" ? "the sequencer was silent" : drop.reason());
}

std::string DescribeEnd(const v1::SeasonEnded& end) {
  return absl::StrCat(end.by_admin() ? "the organiser ended the season" : "the season ended",
                      end.winner() == 0 ? " with no winner" : ": " + end.name() + " wins");
}

std::string DescribeAdjustment(const v1::PointsAdjusted& adjusted) {
  const int64_t points = adjusted.points();
  return absl::StrCat(adjusted.name(), "'s points were adjusted by ", points > 0 ? "+" : "", points,
                      Because(adjusted.reason()));
}

// Only the stored event has the old name.
std::string DescribeRenaming(const v1::Renamed& renamed) {
  return absl::StrCat(
      renamed.old_name().empty() ? absl::StrCat("player ", renamed.player()) : renamed.old_name(),
      " was renamed ", renamed.name(), Because(renamed.reason()));
}

std::string DescribeFinalising(const v1::SeasonFinalised& finalised) {
  return absl::StrCat(
      "the results are final, ",
      finalised.winner() == 0 ? "with no winner" : "and " + finalised.name() + " wins",
      Because(finalised.reason()));
}

// What the organiser does as a referee.
std::string DescribeRuling(const v1::Event& event) {
  switch (event.kind_case()) {
    case v1::Event::kBanned:
      return event.banned().name() + " was banned" + Because(event.banned().reason());
    case v1::Event::kUnbanned:
      return event.unbanned().name() + " was unbanned" + Because(event.unbanned().reason());
    case v1::Event::kPointsAdjusted:
      return DescribeAdjustment(event.points_adjusted());
    case v1::Event::kRenamed:
      return DescribeRenaming(event.renamed());
    case v1::Event::kAnnounced:
      return "the organiser announces: " + event.announced().text();
    case v1::Event::kSeasonFinalised:
      return DescribeFinalising(event.season_finalised());
    default:
      return "an event that this version does not know";
  }
}

// What the organiser and the operator do.
std::string DescribeUpkeep(const v1::Event& event) {
  switch (event.kind_case()) {
    case v1::Event::kSeasonCreated:
      return absl::StrCat("season \"", event.season_created().settings().name(), "\" was created");
    case v1::Event::kSettingsChanged:
      return DescribeChanges(event.settings_changed().changes());
    case v1::Event::kTreasuryFunded:
      return "the treasury gained " + Counted(event.treasury_funded().amount(), "coin");
    case v1::Event::kOutage:
      return DescribeOutage(event.outage());
    case v1::Event::kRoundsHeld:
      return event.rounds_held().paused() ? "rounds were paused" : "rounds were resumed";
    case v1::Event::kInvitesCreated:
      return "the organiser made " + Counted(event.invites_created().count(), "invite");
    case v1::Event::kInvitesRevoked:
      return "the organiser revoked " + Counted(event.invites_revoked().count(), "invite") +
             Because(event.invites_revoked().reason());
    case v1::Event::kVersionSubmitted:
      return absl::StrCat(event.version_submitted().name(), " submitted version ",
                          event.version_submitted().version());
    case v1::Event::kVersionChecked:
      return absl::StrCat(event.version_checked().name(), "'s version ",
                          event.version_checked().version(),
                          event.version_checked().passed() ? " now plays" : " failed its check");
    case v1::Event::kResultsFrozen:
      return "the public results were frozen, until they are finalised";
    case v1::Event::kTokenReset:
      return event.token_reset().name() + " was given a new token";
    case v1::Event::kTokenIssued:
      return absl::StrCat("the ", EnumWord(event.token_issued().role()), " token \"",
                          event.token_issued().label(), "\" was issued");
    case v1::Event::kTokenRevoked:
      return absl::StrCat("the token \"", event.token_revoked().label(), "\" was revoked");
    case v1::Event::kRestored:
      return event.restored().rewound() ? "the database was found rewound"
                                        : "the database was restored from a backup";
    case v1::Event::kRestarted:
      return "a registry restarted, so each secret is replaced before it decides a roll";
    case v1::Event::kSecretReplaced:
      return absl::StrCat("player ", event.secret_replaced().player(), "'s secret was replaced");
    case v1::Event::kReplaysPruned:
      return absl::StrCat("replays from before ",
                          FormatInstant(absl::FromUnixSeconds(event.replays_pruned().before())),
                          " were deleted");
    default:
      return DescribeRuling(event);
  }
}

std::string DescribePlay(const v1::Event& event) {
  switch (event.kind_case()) {
    case v1::Event::kRegistered:
      return DescribeEntry(event.registered());
    case v1::Event::kCheckedIn:
      return event.checked_in().name() + " " + DescribeCheckIn(event.checked_in(), event.time());
    case v1::Event::kDisqualified:
      return absl::StrCat(event.disqualified().name(), " ",
                          DescribeOut(event.disqualified().cause()), ", and is out");
    case v1::Event::kCheckInQueued:
      return event.check_in_queued().name() + "'s check-in waits for the sequencer";
    case v1::Event::kCheckInDropped:
      return DescribeDrop(event.check_in_dropped());
    case v1::Event::kRandomSet:
      return absl::StrCat("the sequencer gave round ", event.random_set().round());
    case v1::Event::kMatchOpened:
      return absl::StrCat("match ", event.match_opened().match(), " opened with ",
                          Counted(event.match_opened().seats_size(), "seat"));
    case v1::Event::kMatchScored:
      return absl::StrCat("match ", event.match_scored().match(),
                          " finished: ", DescribeAwards(event.match_scored().awards()));
    case v1::Event::kMatchVoided:
      return absl::StrCat("match ", event.match_voided().match(), " was voided",
                          Because(event.match_voided().reason()));
    case v1::Event::kScoreVoided:
      return absl::StrCat("match ", event.score_voided().match(),
                          " was voided, and its score taken back",
                          Because(event.score_voided().reason()));
    case v1::Event::kSeasonEnded:
      return DescribeEnd(event.season_ended());
    default:
      return DescribeUpkeep(event);
  }
}

}  // namespace

std::string DescribeEvent(const v1::Event& event) { return Printable(DescribePlay(event)); }

}  // namespace darkforest
