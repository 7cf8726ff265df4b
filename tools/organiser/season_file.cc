#include "tools/organiser/season_file.h"

#include <sstream>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "common/game/limits.h"
#include "common/game/setting_ranges.h"
#include "common/game/settings.h"
#include "common/system/files.h"
#include "tools/organiser/setting_values.h"
#include "tools/toml_text/toml_text.h"

namespace darkforest {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::StatusOr<const FieldDescriptor*> FindSetting(const Message& table, absl::string_view key) {
  std::vector<std::string> known;
  for (int i = 0; i < table.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = table.GetDescriptor()->field(i);
    known.push_back(KeyOf(*field).name);
    if (known.back() == PlainWord(key)) return field;
  }
  return InvalidSetting("there is no such key; the keys here are ", absl::StrJoin(known, ", "));
}

// Any value but a table, as the text that a command line would give for it.
std::string TextOf(const toml::node& value) {
  if (value.is_string()) return value.as_string()->get();
  if (value.is_integer()) return absl::StrCat(value.as_integer()->get());
  if (value.is_array()) {
    return absl::StrJoin(*value.as_array(), ",",
                         [](std::string* text, const toml::node& item) { *text += TextOf(item); });
  }
  std::ostringstream text;
  value.visit([&text](const auto& typed) { text << typed; });
  return text.str();
}

// TOML reads 1.000 as one, and much of the world as a thousand.
bool HasSpareZeros(const toml::node& value) {
  const size_t written = value.source().end.column - value.source().begin.column;
  return value.is_floating_point() && written > TextOf(value).size();
}

class SeasonFileReader {
 public:
  SeasonFileReader(const std::filesystem::path& folder, absl::Time now) : context_{folder, now} {}

  absl::StatusOr<GivenSettings> Read(const toml::table& file) && {
    DF_RETURN_IF_ERROR(ReadTable(file, "", given_.settings));
    return std::move(given_);
  }

 private:
  absl::Status ReadTable(const toml::table& table, const std::string& prefix, Message& message) {
    for (const auto& [key, value] : table) {
      const std::string name(key.str());
      const std::string place =
          absl::StrCat("line ", key.source().begin.line, ": ", prefix, Printable(name));
      DF_ASSIGN_OR_RETURN(const FieldDescriptor* field, At(place, FindSetting(message, name)));
      const std::string path = prefix + KeyOf(*field).name;
      if (!seen_.insert(path).second) return InvalidSetting(place, " is given twice; remove one");
      if (value.is_table() && field->message_type() != nullptr) {
        Message& inner = *message.GetReflection()->MutableMessage(&message, field);
        DF_RETURN_IF_ERROR(ReadTable(*value.as_table(), path + ".", inner));
        continue;
      }
      if (value.is_table()) return InvalidSetting(place, " takes a value, not a table");
      if (HasSpareZeros(value)) {
        return InvalidSetting(place,
                              ": this point could mark decimals or thousands; write digits only");
      }
      const std::string text = TextOf(value);
      DF_RETURN_IF_ERROR(At(place, ParseSettingValue(text, *field, context_, message)));
      if (path == "start") given_.start_is_relative = IsRelativeTime(text);
      if (path == "end") given_.end_is_relative = IsRelativeTime(text);
      if (path == "submissions.close") given_.close_is_relative = IsRelativeTime(text);
    }
    return absl::OkStatus();
  }

  SettingContext context_;
  GivenSettings given_;
  absl::flat_hash_set<std::string> seen_;
};

}  // namespace

absl::StatusOr<v1::SeasonSettings> ReadSeasonFile(const std::filesystem::path& path,
                                                  absl::Time now) {
  DF_ASSIGN_OR_RETURN(const GivenSettings given, ReadGivenSettings(path, now));
  return At(path.string(), CompleteSettings(given.settings));
}

absl::StatusOr<GivenSettings> ReadGivenSettings(const std::filesystem::path& path, absl::Time now) {
  DF_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, limits::kSeasonFileBytes));
  return At(path.string(), ParseGivenSettings(text, path.parent_path(), now));
}

absl::StatusOr<GivenSettings> ParseGivenSettings(absl::string_view text,
                                                 const std::filesystem::path& folder,
                                                 absl::Time now) {
  DF_ASSIGN_OR_RETURN(const toml::table table,
                      ParseToml(text, "invalid_setting",
                                "A season file is TOML, in which numbers are plain digits, and "
                                "text and lengths of time need straight quotes"));
  return SeasonFileReader(folder, now).Read(table);
}

absl::StatusOr<v1::MatchSettings> ReadMatchSettings(const std::filesystem::path& season_path,
                                                    const std::filesystem::path& map_path) {
  v1::MatchSettings settings;
  if (!season_path.empty()) {
    // No match setting counts from now, so any moment will do.
    DF_ASSIGN_OR_RETURN(const GivenSettings given,
                        ReadGivenSettings(season_path, absl::UnixEpoch()));
    settings = given.settings.matches();
  }
  if (!map_path.empty()) {
    DF_ASSIGN_OR_RETURN(*settings.mutable_map(), ReadMapFile(map_path));
  }
  return settings;
}

absl::Status AssignSetting(absl::string_view assignment, absl::Time now,
                           v1::SeasonSettings& settings) {
  if (!absl::StrContains(assignment, '=')) {
    return InvalidSetting("\"", Printable(assignment),
                          "\" is not KEY=VALUE, such as matches.tick=500ms");
  }
  const std::pair<absl::string_view, absl::string_view> sides =
      absl::StrSplit(assignment, absl::MaxSplits('=', 1));
  const std::string place = Printable(sides.first);
  Message* message = &settings;
  const FieldDescriptor* field = nullptr;
  for (const absl::string_view key : absl::StrSplit(sides.first, '.')) {
    if (field != nullptr) {
      if (field->message_type() == nullptr) return InvalidSetting(place, ": there is no such key");
      message = message->GetReflection()->MutableMessage(message, field);
    }
    DF_ASSIGN_OR_RETURN(field, At(place, FindSetting(*message, key)));
  }
  return At(place, ParseSettingValue(sides.second, *field, {.now = now}, *message));
}

}  // namespace darkforest
