#include "tools/organiser/season_template.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "common/base/time_text.h"
#include "common/game/setting_ranges.h"
#include "common/game/settings.h"
#include "tools/organiser/setting_values.h"

namespace darkforest {
namespace {

struct KeyComment {
  absl::string_view path;
  absl::string_view comment;
};

constexpr KeyComment kKeyComments[] = {
    {"start", "from now; or a time with its offset: 2027-03-01T09:00:00+08:00"},
    {"mode", R"("last_standing", "forever" or "arena_only")"},
    {"end", "from now, like start; remove it to end the season by hand"},
    {"registration", R"("invite", "open", or "ctfd" with ctfd_url = "https://ctf.example")"},
    {"ranking", R"("rating" or "points"; it cannot change later)"},
    {"freeze", "before the end, in which the public's results stand still"},
    {"rounds", "end the season after this many"},
    {"bots", R"("submitted" to run in a sandbox here, "connected", or "either")"},
    {"keep_replays", "delete older replays, which an audit then cannot check"},
    {"submissions.tick_cpu", "the CPU time that a bot may use for each answer"},
    {"submissions.setup_cpu", "what it may use besides, before its first answer"},
    {"submissions.memory", "for all its processes together"},
    {"submissions.upload", "the size of all its files"},
    {"submissions.close", "from now, like start; bots play on after it"},
    {"treasury", "coins, from which each new player is paid"},
    {"reward", "what each is paid"},
    {"check_in.interval", "what a check-in adds to the deadline before luck"},
    {"check_in.grace", "the window before a deadline in which checking in is safest"},
    {"check_in.early_cap", "how far ahead an early check-in can leave the deadline"},
    {"check_in.outcome_unit", "what one point of outcome is worth"},
    {"check_in.outcome_range", "outcomes run from 1 to this, either sign"},
    {"check_in.disqualification_chance", "a roll disqualifies this many times..."},
    {"check_in.precision", "...in this many"},
    {"check_in.sequencer", "true: each roll waits for `darkforest sequencer`"},
    {"check_in.outage_credit", "an outage moves every deadline later by its length"},
    {"check_in.outage_after", "the longest silence that is not an outage"},
    {"matches.map", "a file beside this one; the standard map otherwise"},
    {"matches.tick", "how long a bot has to answer"},
    {"matches.order", R"("shuffled", or "arrival" so that the quickest bot acts first)"},
    {"matches.lockstep", "close a tick as soon as every living player has answered"},
    {"matches.min_players", "a round waits for this many"},
    {"matches.max_seats", "more players fill more matches"},
    {"matches.seating", R"("by_rating", so that like meets like, or "random")"},
    {"matches.per_hour", "matches; a new version's first ones may run ahead of this"},
    {"matches.fill_to", "house bots fill each match up to this many seats"},
    {"matches.fill_with", "idle, wanderer, gunner, gatherer or hunter, taken in turn"},
    {"matches.live_board", R"(who sees a running match: "spectators", or "public")"},
    {"matches.max_steps", "in one chain"},
    {"matches.items.foil.percent", "of matches have it"},
    {"matches.items.foil.period", "ticks from one expansion of the collapse to the next"},
};

std::string CommentedLine(absl::string_view line, absl::string_view path) {
  const auto* found = std::ranges::find(kKeyComments, path, &KeyComment::path);
  if (found == std::end(kKeyComments)) return absl::StrCat(line, "\n");
  return absl::StrFormat("%-32s # %s\n", line, found->comment);
}

// Keys that apply to the season but that it does not set, as lines that are commented out.
std::string UnsetKeys(const v1::SeasonSettings& settings, absl::string_view prefix) {
  std::string lines;
  if (prefix.empty() && settings.mode() == v1::MODE_ARENA_ONLY) {
    if (settings.has_end() && !settings.has_freeze_seconds()) {
      lines += CommentedLine(R"(# freeze = "1h")", "freeze");
    }
    if (!settings.has_rounds()) lines += CommentedLine("# rounds = 100", "rounds");
  }
  if (prefix.empty() && TakesSubmissions(settings) && !settings.has_keep_replays_seconds()) {
    lines += CommentedLine(R"(# keep_replays = "90d")", "keep_replays");
  }
  if (prefix == "submissions." && !settings.submissions().has_close()) {
    lines += CommentedLine(R"(# close = "+14d")", "submissions.close");
  }
  return lines;
}

// TOML needs a table's values before its inner tables.
std::string FormatSettingsTable(const v1::SeasonSettings& settings,
                                const google::protobuf::Message& message, const std::string& prefix,
                                absl::Time now) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  std::string values;
  std::string tables;
  for (const google::protobuf::FieldDescriptor* field : fields) {
    const std::string key = KeyOf(*field).name;
    const std::string path = prefix + key;
    if (field->message_type() != nullptr) {
      tables +=
          FormatSettingsTable(settings, reflection.GetMessage(message, field), path + ".", now);
    } else if (path == "matches.map") {
      values += CommentedLine(R"(# map = "forest.txt")", path);
    } else if (path == "start" || path == "end") {
      const absl::Duration span =
          absl::Seconds(reflection.GetInt64(message, field) - absl::ToUnixSeconds(now));
      values += CommentedLine(absl::StrCat(key, " = \"+", FormatSpan(span), "\""), path);
    } else {
      values += CommentedLine(absl::StrCat(key, " = ", FormatSettingValue(*field, message)), path);
    }
  }
  values += UnsetKeys(settings, prefix);
  if (prefix.empty() || values.empty()) return values + tables;
  return absl::StrCat("\n[", prefix.substr(0, prefix.size() - 1), "]\n", values, tables);
}

}  // namespace

v1::SeasonSettings AdriftTemplate(absl::Time now) {
  v1::SeasonSettings settings = DefaultSettings();
  settings.set_name("Adrift");
  settings.set_start(absl::ToUnixSeconds(now + absl::Hours(24)));
  settings.set_mode(v1::MODE_LAST_STANDING);
  settings.set_treasury(10'000);
  return settings;
}

v1::SeasonSettings CtfTemplate(absl::Time now) {
  v1::SeasonSettings settings = DefaultSettings();
  settings.set_name("Dark Forest");
  settings.set_start(absl::ToUnixSeconds(now + absl::Minutes(10)));
  settings.set_end(absl::ToUnixSeconds(now + absl::Hours(48)));
  settings.set_mode(v1::MODE_ARENA_ONLY);
  v1::MatchSettings& matches = *settings.mutable_matches();
  matches.set_ticks(300);
  matches.set_max_seats(10);
  matches.set_fill_to(matches.max_seats());
  matches.clear_fill_with();
  matches.add_fill_with("gunner");
  matches.add_fill_with("hunter");
  return settings;
}

v1::SeasonSettings LadderTemplate(absl::Time now) {
  v1::SeasonSettings settings = CtfTemplate(now);
  settings.set_name("Dark Forest Ladder");
  settings.clear_end();
  settings.set_ranking(v1::RANK_BY_RATING);
  settings.set_bots(v1::BOTS_SUBMITTED);
  *settings.mutable_submissions() = LimitsOnBots(settings);
  v1::MatchSettings& matches = *settings.mutable_matches();
  matches.set_seating(v1::SEATING_BY_RATING);
  matches.set_lockstep(true);
  matches.set_round_break_ms(250);
  matches.set_per_hour(120);
  // Armed house bots would kill nearly every beginner, and bots that never score cannot be rated.
  matches.clear_fill_with();
  matches.add_fill_with("wanderer");
  return settings;
}

std::string FormatSeasonFile(const v1::SeasonSettings& settings, absl::Time now) {
  v1::SeasonSettings shown = settings;
  if (shown.mode() == v1::MODE_ARENA_ONLY) {
    shown.clear_check_in();
    if (shown.treasury() == 0) {
      shown.clear_treasury();
      shown.clear_reward();
    }
  }
  return "# Open this season with `darkforest season create FILE`. Only name, start and mode are "
         "required.\n" +
         FormatSettingsTable(settings, shown, "", now);
}

}  // namespace darkforest
