#include "common/base/status.h"

#include "absl/strings/match.h"
#include "common/base/text.h"

namespace darkforest {

absl::string_view ReasonOf(const absl::Status& status) {
  const absl::string_view message = status.message();
  const size_t end = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
  if (end == absl::string_view::npos || !absl::StartsWith(message.substr(end), ": ")) return {};
  return message.substr(0, end);
}

absl::string_view SentenceOf(const absl::Status& status) {
  const absl::string_view reason = ReasonOf(status);
  return status.message().substr(reason.empty() ? 0 : reason.size() + 2);
}

absl::Status At(absl::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  const absl::string_view reason = ReasonOf(status);
  if (reason.empty())
    return {status.code(), absl::StrCat(Printable(place), ": ", status.message())};
  return Refusal(status.code(), reason, Printable(place), ": ", SentenceOf(status));
}

}  // namespace darkforest
