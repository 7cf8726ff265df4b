#include "common/game/setting_ranges.h"

#include <vector>

#include "absl/strings/strip.h"
#include "common/base/size_text.h"
#include "common/base/time_text.h"
#include "common/game/limits.h"

namespace darkforest {
namespace {

using google::protobuf::FieldDescriptor;

struct SettingRange {
  absl::string_view field;
  int64_t least;
  int64_t most;
  // The first version of the rules that has this range.
  uint32_t since = 1;
};

constexpr int64_t kDaySeconds = 24 * 60 * 60;
constexpr int64_t kYearSeconds = 365 * kDaySeconds;
constexpr int64_t kYear2200 = 7'258'118'400;

// By field name, wherever it stands. Within these no deadline, hit or score can overflow. A choice
// ranges over its enum's numbers. To change a released range, add a later row for its field.
constexpr SettingRange kSettingRanges[] = {
    {"start", 1, kYear2200},
    {"end", 1, kYear2200},
    {"mode", 1, 3},
    {"freeze_seconds", 0, kYearSeconds, 2},
    {"registration", 1, 3},
    {"ranking", 1, 2, /*since=*/2},
    {"treasury", 0, limits::kTreasury},
    {"reward", 0, limits::kTreasury},
    {"interval_seconds", 1, kYearSeconds},
    {"grace_seconds", 0, kYearSeconds},
    {"early_cap_seconds", 1, 10 * kYearSeconds},
    {"outcome_unit_seconds", 0, 30 * kDaySeconds},
    {"outcome_range", 1, 1000},
    {"disqualification_chance", 0, 1'000'000'000},
    {"precision", 1, 1'000'000'000},
    {"outage_after_seconds", 5, kDaySeconds},
    {"tick_ms", 10, 600'000},
    {"ticks", 1, limits::kTicks},
    {"order", 1, 2},
    {"live_board", 1, 2},
    {"seating", 1, 2, /*since=*/2},
    {"min_players", 1, limits::kPlayersPerSeason},
    {"max_seats", 1, limits::kSeats},
    {"fill_to", 0, limits::kSeats},
    {"round_break_ms", 0, 7 * kDaySeconds * 1000},
    {"max_steps", 1, limits::kSteps},
    {"hp", 1, 100'000},
    {"armor", 0, 100'000},
    {"sight", 0, 100'000},
    {"punch_damage", 0, 100'000},
    {"punch_range", 0, 100'000},
    {"count", 0, limits::kItemsOfOneKind},
    {"points", 0, 100'000},
    {"damage", 0, 100'000},
    {"range", 0, 100'000},
    {"amount", 0, 100'000},
    {"percent", 0, 100},
    {"period", 1, limits::kTicks},
    {"rounds", 1, 1'000'000, /*since=*/2},
    {"per_hour", 1, 1'000'000, /*since=*/2},
    {"keep_replays_seconds", 60, 10 * kYearSeconds, /*since=*/2},
    {"bots", 1, 3, /*since=*/2},
    {"tick_cpu_ms", 1, 10'000, /*since=*/2},
    {"setup_cpu_ms", 0, 120'000, /*since=*/2},
    {"memory_bytes", 16 << 20, int64_t{8} << 30, /*since=*/2},
    {"upload_bytes", 1 << 10, limits::kUploadBytes, /*since=*/2},
    {"close", 1, kYear2200, /*since=*/2},
};

absl::Status CheckNumber(const FieldDescriptor& field, int64_t value, absl::string_view key,
                         uint32_t version) {
  const SettingRange* range = nullptr;
  for (const SettingRange& row : kSettingRanges) {
    if (row.field == field.name() && row.since <= version) range = &row;
  }
  if (range == nullptr) {
    return InvalidSetting(key, " is newer than this season's rules; set it in a new season");
  }
  if (value >= range->least && value <= range->most) return absl::OkStatus();
  if (field.enum_type() != nullptr) return InvalidSetting(key, " has no choice numbered ", value);
  const auto spell = [spelling = KeyOf(field)](int64_t number) {
    if (spelling.is_size) return FormatSize(number);
    return spelling.unit ? FormatSpan(*spelling.unit * number) : absl::StrCat(number);
  };
  return InvalidSetting(key, " must be from ", spell(range->least), " to ", spell(range->most),
                        ", not ", spell(value));
}

absl::Status CheckFields(const google::protobuf::Message& message, absl::string_view prefix,
                         uint32_t version) {
  const google::protobuf::Reflection& values = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  values.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const std::string key = absl::StrCat(prefix, KeyOf(*field).name);
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        DF_RETURN_IF_ERROR(CheckFields(values.GetMessage(message, field), key + ".", version));
        break;
      case FieldDescriptor::CPPTYPE_INT64:
        DF_RETURN_IF_ERROR(CheckNumber(*field, values.GetInt64(message, field), key, version));
        break;
      case FieldDescriptor::CPPTYPE_UINT32:
        DF_RETURN_IF_ERROR(CheckNumber(*field, values.GetUInt32(message, field), key, version));
        break;
      case FieldDescriptor::CPPTYPE_ENUM:
        DF_RETURN_IF_ERROR(CheckNumber(*field, values.GetEnumValue(message, field), key, version));
        break;
      default:
        break;
    }
  }
  return absl::OkStatus();
}

}  // namespace

SettingKey KeyOf(const FieldDescriptor& field) {
  absl::string_view name = field.name();
  std::optional<absl::Duration> unit;
  if (absl::ConsumeSuffix(&name, "_seconds")) unit = absl::Seconds(1);
  if (absl::ConsumeSuffix(&name, "_ms")) unit = absl::Milliseconds(1);
  const bool is_size = absl::ConsumeSuffix(&name, "_bytes");
  return {std::string(name), unit, is_size};
}

absl::Status CheckRanges(const v1::SeasonSettings& settings, uint32_t version) {
  return CheckFields(settings, "", version);
}

}  // namespace darkforest
