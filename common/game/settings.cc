#include "common/game/settings.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/check.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/map.h"
#include "common/game/names.h"
#include "common/game/setting_ranges.h"
#include "google/protobuf/text_format.h"

namespace darkforest {
namespace {

// Half of it is still longer than drand's 3 s from one value to the next.
constexpr int64_t kLeastWindowWithSequencer = 10;

constexpr char kFirstDefaults[] = R"pb(
  registration: REGISTRATION_INVITE
  treasury: 0
  reward: 1
  check_in {
    interval_seconds: 86400
    grace_seconds: 3600
    early_cap_seconds: 345600
    outcome_unit_seconds: 3600
    outcome_range: 24
    disqualification_chance: 20000
    precision: 1000000
    sequencer: false
    outage_credit: true
    outage_after_seconds: 60
  }
  matches {
    enabled: true
    tick_ms: 1000
    ticks: 1000
    order: ORDER_ARRIVAL
    lockstep: false
    min_players: 2
    max_seats: 30
    fill_to: 0
    fill_with: "wanderer"
    round_break_ms: 6000
    live_board: LIVE_BOARD_SPECTATORS
    max_steps: 8
    player { hp: 100 armor: 0 sight: 6 punch_damage: 10 punch_range: 1 }
    items {
      flag { count: 20 points: 1 }
      usp { count: 10 damage: 20 range: 6 }
      ak47 { count: 5 damage: 40 range: 8 }
      awp { count: 1 damage: 80 range: 12 }
      droplet { count: 2 damage: 999 range: 999 }
      armor { count: 4 amount: 10 }
      medkit { count: 5 amount: 20 }
      sophon { count: 1 sight: 999 }
      mine { count: 1 }
      foil { percent: 30 period: 167 }
    }
  }
)pb";

// What each version of the rules lays over the defaults of the one before. A setting that a version
// adds reads as 0 in older seasons, so 0 must mean what they did.
constexpr std::array<const char*, kRulesVersion> kDefaultsByVersion = {
    kFirstDefaults, "matches { order: ORDER_SHUFFLED }"};

// Protobuf's merge, but a list that is given replaces the one before.
v1::SeasonSettings LayOver(v1::SeasonSettings base, const v1::SeasonSettings& given) {
  if (!given.matches().fill_with().empty()) base.mutable_matches()->clear_fill_with();
  base.MergeFrom(given);
  base.DiscardUnknownFields();
  return base;
}

absl::Status CheckHouseBots(const v1::MatchSettings& matches) {
  if (matches.fill_with().size() > static_cast<int>(limits::kSeats)) {
    return InvalidSetting("matches.fill_with names at most ", limits::kSeats, " house bots");
  }
  for (const std::string& name : matches.fill_with()) {
    if (std::ranges::count(kHouseBotNames, absl::string_view(name)) == 0) {
      return InvalidSetting("matches.fill_with: \"", Printable(name), "\" is not a house bot; use ",
                            absl::StrJoin(kHouseBotNames, ", "));
    }
  }
  return absl::OkStatus();
}

// Puts the map in its clean form.
absl::Status FitMap(v1::MatchSettings& matches, uint32_t seats) {
  DF_ASSIGN_OR_RETURN(const Map map, Map::Parse(matches.map()));
  const int items = MostItems(matches);
  const int shortfall = items + static_cast<int>(seats) - map.GroundCells();
  if (shortfall > 0) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_map", "the map has ",
                   map.GroundCells(), " ground cells, ", shortfall, " too few for ", items,
                   " items and ", seats,
                   " players; add ground, or lower the counts of items or "
                   "matches.max_seats");
  }
  matches.set_map(map.ToText());
  return absl::OkStatus();
}

absl::Status CheckRequired(const v1::SeasonSettings& settings) {
  if (!settings.has_name())
    return InvalidSetting("name is required; add one, such as name = \"Spring Cup\"");
  if (!settings.has_start())
    return InvalidSetting("start is required; add one, such as start = \"+10m\"");
  if (!settings.has_mode()) {
    return InvalidSetting("mode is required; add one of last_standing, forever and arena_only");
  }
  return absl::OkStatus();
}

absl::Status CheckRankingAndSeating(const v1::SeasonSettings& settings, uint32_t version) {
  const v1::MatchSettings& matches = settings.matches();
  const bool is_rated = settings.ranking() == v1::RANK_BY_RATING;
  if (settings.has_ranking() && settings.mode() != v1::MODE_ARENA_ONLY) {
    return InvalidSetting("only an arena_only season has a ranking; remove it or change the mode");
  }
  if (matches.seating() == v1::SEATING_BY_RATING && !is_rated) {
    return InvalidSetting(
        "points mean little when the strong meet only the strong, so matches.seating = "
        "\"by_rating\" needs ranking = \"rating\"");
  }
  if (is_rated && matches.max_seats() < 2) {
    return InvalidSetting(
        "ratings compare the players of a match, so matches.max_seats must be at least 2");
  }
  if (version >= 2 && matches.enabled() && matches.max_seats() == 1 && matches.min_players() > 1) {
    return InvalidSetting(
        "with matches.max_seats = 1 everyone plays alone, so matches.min_players must be 1");
  }
  return absl::OkStatus();
}

absl::Status CheckAgreement(const v1::SeasonSettings& settings, uint32_t version) {
  const bool arena_only = settings.mode() == v1::MODE_ARENA_ONLY;
  const v1::CheckInSettings& check_in = settings.check_in();
  const v1::MatchSettings& matches = settings.matches();
  if (settings.has_end() && !arena_only) {
    return InvalidSetting("only an arena_only season has an end; remove it or change the mode");
  }
  if (settings.has_rounds() && !arena_only) {
    return InvalidSetting(
        "only an arena_only season ends after its rounds; remove rounds or change the mode");
  }
  if (settings.has_end() && settings.end() <= settings.start()) {
    return InvalidSetting("end must be after start");
  }
  if (settings.freeze_seconds() > 0 && !settings.has_end()) {
    return InvalidSetting(
        "freeze counts back from the end of an arena_only season; set an end, or remove freeze");
  }
  if (arena_only && !matches.enabled()) {
    return InvalidSetting(
        "an arena_only season is won by matches, so matches.enabled must be true");
  }
  if (check_in.disqualification_chance() > check_in.precision()) {
    return InvalidSetting("check_in.disqualification_chance cannot exceed check_in.precision");
  }
  if (version >= 2 && check_in.sequencer() && !arena_only &&
      CheckInWindowSeconds(check_in) < kLeastWindowWithSequencer) {
    return InvalidSetting(
        "a check-in waits some seconds for the sequencer, so check_in.sequencer needs a "
        "check_in.grace of at least ",
        kLeastWindowWithSequencer,
        "s, or no grace and an interval of twice that; lengthen the "
        "season, or turn the sequencer off");
  }
  if (matches.fill_to() > matches.max_seats()) {
    return InvalidSetting("matches.fill_to cannot exceed matches.max_seats");
  }
  const bool has_site = absl::StartsWith(settings.ctfd_url(), "https://") ||
                        absl::StartsWith(settings.ctfd_url(), "http://");
  if (!has_site && (settings.registration() == v1::REGISTRATION_CTFD || settings.has_ctfd_url())) {
    return InvalidSetting("ctfd_url must be the CTFd site's address, such as https://ctf.example");
  }
  return absl::OkStatus();
}

// Fills in what a season that takes submissions has by default. `given` is what it was asked for.
absl::Status CompleteSubmissions(const v1::SeasonSettings& given, v1::SeasonSettings& settings) {
  if (settings.has_submissions() && !settings.has_bots()) {
    return InvalidSetting(
        "[submissions] limits submitted bots; add bots = \"submitted\" or \"either\", or remove "
        "it");
  }
  if (!TakesSubmissions(settings)) return absl::OkStatus();
  if (!settings.matches().enabled()) {
    return InvalidSetting("submitted bots only play matches, so matches.enabled must be true");
  }
  if (given.matches().order() == v1::ORDER_ARRIVAL) {
    return InvalidSetting(
        "submitted bots do not arrive in any fair order, so matches.order must be \"shuffled\"");
  }
  if (!given.matches().has_order()) settings.mutable_matches()->set_order(v1::ORDER_SHUFFLED);
  *settings.mutable_submissions() = LimitsOnBots(settings);
  return absl::OkStatus();
}

}  // namespace

const v1::SeasonSettings& DefaultSettings(uint32_t version) {
  static const auto* const by_version = [] {
    auto* all = new std::vector<v1::SeasonSettings>(1);
    all->front().mutable_matches()->set_map(Map::Standard().ToText());
    for (const char* text : kDefaultsByVersion) {
      v1::SeasonSettings changes;
      DF_CHECK(google::protobuf::TextFormat::ParseFromString(text, &changes));
      all->push_back(LayOver(all->back(), changes));
    }
    return all;
  }();
  return by_version->at(version);
}

absl::StatusOr<v1::SeasonSettings> CompleteSettings(const v1::SeasonSettings& given,
                                                    const v1::SeasonSettings& base,
                                                    uint32_t version) {
  v1::SeasonSettings settings = LayOver(base, given);
  DF_RETURN_IF_ERROR(CheckRequired(settings));
  DF_ASSIGN_OR_RETURN(*settings.mutable_name(), CleanName(settings.name()));
  DF_RETURN_IF_ERROR(CheckRanges(settings, version));
  DF_RETURN_IF_ERROR(CompleteSubmissions(given, settings));
  DF_RETURN_IF_ERROR(CheckAgreement(settings, version));
  DF_RETURN_IF_ERROR(CheckRankingAndSeating(settings, version));
  DF_RETURN_IF_ERROR(CheckHouseBots(settings.matches()));
  DF_RETURN_IF_ERROR(FitMap(*settings.mutable_matches(), settings.matches().max_seats()));
  return settings;
}

absl::StatusOr<v1::MatchSettings> CompleteMatchSettings(const v1::MatchSettings& given,
                                                        uint32_t seats, uint32_t version) {
  if (seats < 1 || seats > limits::kSeats) {
    return InvalidSetting("a match has 1 to ", limits::kSeats, " seats, not ", seats);
  }
  v1::SeasonSettings season;
  *season.mutable_matches() = given;
  // No network stands between a match on its own and its caller, who gives the chains in order.
  if (!given.has_order()) season.mutable_matches()->set_order(v1::ORDER_ARRIVAL);
  season = LayOver(DefaultSettings(version), season);
  DF_RETURN_IF_ERROR(CheckRanges(season, version));
  DF_RETURN_IF_ERROR(FitMap(*season.mutable_matches(), seats));
  return std::move(*season.mutable_matches());
}

v1::SubmissionSettings LimitsOnBots(const v1::SeasonSettings& settings) {
  v1::SubmissionSettings limits;
  limits.set_tick_cpu_ms(50);
  limits.set_setup_cpu_ms(5000);
  limits.set_memory_bytes(256 << 20);
  limits.set_upload_bytes(2 << 20);
  limits.MergeFrom(settings.submissions());
  return limits;
}

int64_t CheckInWindowSeconds(const v1::CheckInSettings& settings) {
  // Long enough for the sequencer's longest wait, and a retry.
  constexpr int64_t kMarginWithoutGrace = 15;
  if (settings.grace_seconds() > 0) return settings.grace_seconds();
  return std::min(kMarginWithoutGrace, (settings.interval_seconds() + 1) / 2);
}

int MostItems(const v1::MatchSettings& settings) {
  const v1::ItemSettings& items = settings.items();
  return static_cast<int>(items.flag().count() + items.usp().count() + items.ak47().count() +
                          items.awp().count() + items.droplet().count() + items.armor().count() +
                          items.medkit().count() + items.sophon().count() + items.mine().count() +
                          (items.foil().percent() > 0 ? 1 : 0));
}

}  // namespace darkforest
