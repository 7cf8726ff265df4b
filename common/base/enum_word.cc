#include "common/base/enum_word.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace darkforest {

std::string EnumWord(const google::protobuf::EnumDescriptor& type, int value) {
  const google::protobuf::EnumValueDescriptor* named = type.FindValueByNumber(value);
  if (named == nullptr) return absl::StrCat(value);
  // Every enum starts with PREFIX_UNSPECIFIED.
  const size_t prefix = type.value(0)->name().rfind('_') + 1;
  return absl::AsciiStrToLower(named->name().substr(prefix));
}

}  // namespace darkforest
