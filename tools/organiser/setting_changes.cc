#include "tools/organiser/setting_changes.h"

#include "common/game/setting_ranges.h"
#include "tools/organiser/setting_values.h"

namespace darkforest {
namespace {

std::string ListChangesUnder(const std::string& prefix, const google::protobuf::Message& before,
                             const google::protobuf::Message& after) {
  const google::protobuf::Reflection& reflection = *after.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(after, &fields);
  std::string lines;
  for (const google::protobuf::FieldDescriptor* field : fields) {
    const std::string path = prefix + KeyOf(*field).name;
    if (field->message_type() != nullptr) {
      lines += ListChangesUnder(path + ".", reflection.GetMessage(before, field),
                                reflection.GetMessage(after, field));
      continue;
    }
    const std::string was = FormatSettingValue(*field, before);
    const std::string is = FormatSettingValue(*field, after);
    if (is == was) continue;
    if (path == "matches.map") {
      lines += "matches.map is new\n";
    } else if (!field->is_repeated() && !reflection.HasField(before, field)) {
      absl::StrAppend(&lines, path, " = ", is, "\n");
    } else {
      absl::StrAppend(&lines, path, " = ", is, ", was ", was, "\n");
    }
  }
  return lines;
}

}  // namespace

std::string ListChanges(const v1::SeasonSettings& before, const v1::SeasonSettings& after) {
  return ListChangesUnder("", before, after);
}

}  // namespace darkforest
