#include "tools/organiser/setting_values.h"

#include <limits>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/enum_word.h"
#include "common/base/size_text.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/game/limits.h"
#include "common/game/map.h"
#include "common/game/setting_ranges.h"
#include "common/system/files.h"

namespace darkforest {
namespace {

using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

bool IsInstant(const FieldDescriptor& field) {
  return field.name() == "start" || field.name() == "end" || field.name() == "close";
}

std::string Quoted(absl::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(Printable(text), {{"\\", "\\\\"}, {"\"", "\\\""}}),
                      "\"");
}

absl::StatusOr<int> ParseChoice(absl::string_view text, const EnumDescriptor& choices) {
  std::vector<std::string> names;
  for (int number = 1; number < choices.value_count(); ++number) {
    names.push_back(EnumWord(choices, number));
    if (names.back() == PlainWord(text)) return number;
  }
  return InvalidSetting(Quoted(text), " is not one of ", absl::StrJoin(names, ", "));
}

absl::StatusOr<absl::Time> ParseInstant(absl::string_view text, absl::Time now) {
  if (absl::EqualsIgnoreCase(text, "now")) return now;
  if (absl::ConsumePrefix(&text, "+")) {
    DF_ASSIGN_OR_RETURN(const absl::Duration span, ParseSpan(text));
    return now + span;
  }
  std::string plain = absl::StrReplaceAll(absl::AsciiStrToUpper(text),
                                          {{"UTC+", "+"}, {"UTC-", "-"}, {"UTC", "Z"}, {"/", "-"}});
  absl::StrReplaceAll({{"T", " "}}, &plain);
  // Only a year can come first: 01/02/2027 could be either of two days.
  const bool year_first = plain.find('-') == 4;
  for (const char* format : {"%Y-%m-%d %H:%M:%E*S %Ez", "%Y-%m-%d %H:%M %Ez"}) {
    absl::Time instant;
    if (year_first && absl::ParseTime(format, plain, &instant, nullptr)) return instant;
  }
  return InvalidSetting(Quoted(text),
                        " is not a certain moment; write the year, month, day, time "
                        "and offset from UTC, such as 2027-03-01T09:00:00+08:00, or a span from "
                        "now, such as \"+10m\"");
}

// An instant or a span is counted in its field's unit.
absl::StatusOr<int64_t> ParseNumber(absl::string_view text, const FieldDescriptor& field,
                                    absl::Time now) {
  if (IsInstant(field)) {
    DF_ASSIGN_OR_RETURN(const absl::Time instant, ParseInstant(text, now));
    return absl::ToUnixSeconds(instant);
  }
  if (KeyOf(field).is_size) return ParseSize(text);
  if (const std::optional<absl::Duration> unit = KeyOf(field).unit) {
    DF_ASSIGN_OR_RETURN(absl::Duration span, ParseSpan(text));
    const int64_t count = absl::IDivDuration(span, *unit, &span);
    if (span == absl::ZeroDuration()) return count;
    return InvalidSetting(Quoted(text), " must be a whole multiple of ", FormatSpan(*unit));
  }
  int64_t number = 0;
  if (absl::SimpleAtoi(absl::StripSuffix(text, ".0"), &number)) return number;
  return InvalidSetting(Quoted(text), " is not a whole number; write digits only");
}

absl::Status SetNumber(int64_t number, const FieldDescriptor& field, Message& message) {
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_INT64) {
    message.GetReflection()->SetInt64(&message, &field, number);
  } else if (number >= 0 && number <= std::numeric_limits<uint32_t>::max()) {
    message.GetReflection()->SetUInt32(&message, &field, number);
  } else {
    return InvalidSetting(number < 0 ? "this cannot be negative"
                                     : "this is too large; write a smaller one");
  }
  return absl::OkStatus();
}

absl::Status SetText(absl::string_view text, const FieldDescriptor& field,
                     const std::filesystem::path& folder, Message& message) {
  const google::protobuf::Reflection& values = *message.GetReflection();
  if (field.is_repeated()) {
    values.ClearField(&message, &field);
    for (const absl::string_view item : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
      values.AddString(&message, &field, PlainWord(item));
    }
  } else if (field.name() == "map") {
    DF_ASSIGN_OR_RETURN(std::string map, ReadMapFile(folder / std::string(text)));
    values.SetString(&message, &field, std::move(map));
  } else {
    values.SetString(&message, &field, std::string(text));
  }
  return absl::OkStatus();
}

std::string FormatNumber(int64_t number, const FieldDescriptor& field) {
  if (IsInstant(field)) return FormatInstant(absl::FromUnixSeconds(number));
  if (KeyOf(field).is_size) return Quoted(FormatSize(number));
  const std::optional<absl::Duration> unit = KeyOf(field).unit;
  return unit ? Quoted(FormatSpan(*unit * number)) : absl::StrCat(number);
}

}  // namespace

absl::Status ParseSettingValue(absl::string_view text, const FieldDescriptor& field,
                               const SettingContext& context, Message& message) {
  text = absl::StripAsciiWhitespace(text);
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return InvalidSetting("this is a table of keys, not a value; set one of the keys in it");
    case FieldDescriptor::CPPTYPE_STRING:
      return SetText(text, field, context.folder, message);
    case FieldDescriptor::CPPTYPE_BOOL: {
      bool on = false;
      if (!absl::SimpleAtob(text, &on))
        return InvalidSetting(Quoted(text), " is not true or false");
      message.GetReflection()->SetBool(&message, &field, on);
      return absl::OkStatus();
    }
    case FieldDescriptor::CPPTYPE_ENUM: {
      DF_ASSIGN_OR_RETURN(const int choice, ParseChoice(text, *field.enum_type()));
      message.GetReflection()->SetEnumValue(&message, &field, choice);
      return absl::OkStatus();
    }
    default: {
      DF_ASSIGN_OR_RETURN(const int64_t number, ParseNumber(text, field, context.now));
      return SetNumber(number, field, message);
    }
  }
}

std::string FormatSettingValue(const FieldDescriptor& field, const Message& message) {
  const google::protobuf::Reflection& values = *message.GetReflection();
  if (field.is_repeated()) {
    std::vector<std::string> items;
    items.reserve(values.FieldSize(message, &field));
    for (int i = 0; i < values.FieldSize(message, &field); ++i) {
      items.push_back(Quoted(values.GetRepeatedString(message, &field, i)));
    }
    return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
  }
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      return Quoted(values.GetString(message, &field));
    case FieldDescriptor::CPPTYPE_BOOL:
      return values.GetBool(message, &field) ? "true" : "false";
    case FieldDescriptor::CPPTYPE_ENUM:
      return Quoted(EnumWord(*field.enum_type(), values.GetEnumValue(message, &field)));
    case FieldDescriptor::CPPTYPE_INT64:
      return FormatNumber(values.GetInt64(message, &field), field);
    default:
      return FormatNumber(values.GetUInt32(message, &field), field);
  }
}

absl::StatusOr<std::string> ReadMapFile(const std::filesystem::path& path) {
  DF_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, limits::kMapFileBytes));
  DF_ASSIGN_OR_RETURN(const Map map, At(path.string(), Map::Parse(text)));
  return map.ToText();
}

bool IsRelativeTime(absl::string_view text) {
  return absl::StartsWith(absl::StripAsciiWhitespace(text), "+") || PlainWord(text) == "now";
}

std::string PlainWord(absl::string_view word) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(absl::StripAsciiWhitespace(word)),
                             {{"-", "_"}, {" ", "_"}});
}

}  // namespace darkforest
