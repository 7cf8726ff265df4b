#include "common/base/json.h"

#include "common/base/check.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "google/protobuf/util/json_util.h"

namespace darkforest {

std::string ToJson(const google::protobuf::Message& message, JsonLayout layout) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.add_whitespace = layout == JsonLayout::kIndented;
#if GOOGLE_PROTOBUF_VERSION < 5026000
  options.always_print_primitive_fields = true;
#else
  options.always_print_fields_with_no_presence = true;
#endif
  std::string json;
  DF_CHECK(google::protobuf::util::MessageToJsonString(message, &json, options).ok());
  return json;
}

absl::Status FromJson(absl::string_view json, google::protobuf::Message& message) {
  const auto status =
      google::protobuf::util::JsonStringToMessage({json.data(), json.size()}, &message);
  if (status.ok()) return absl::OkStatus();
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_json",
                 Printable(std::string(status.message())));
}

}  // namespace darkforest
