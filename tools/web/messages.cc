#include "tools/web/messages.h"

#include <map>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "common/base/enum_word.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/token.h"

namespace darkforest::web {
namespace {

std::string ValueOrEmpty(const std::map<std::string, std::string>& values, const std::string& key) {
  const auto found = values.find(key);
  return found == values.end() ? "" : found->second;
}

template <typename... Pieces>
absl::Status InvalidQuery(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_query", sentence...);
}

// A status below 429 tells the page that the refusal is final. From 429 up, a retry may succeed.
int HttpStatusOf(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kOutOfRange:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
      return 409;
    case absl::StatusCode::kDataLoss:
      return 422;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    default:
      return 503;
  }
}

}  // namespace

std::string HeaderOf(const http::Request& request, const std::string& name) {
  return ValueOrEmpty(request.headers, name);
}

std::string QueryText(const http::Request& request, const std::string& name) {
  return Printable(ValueOrEmpty(request.query, name));
}

absl::StatusOr<uint32_t> QueryNumber(const http::Request& request, const std::string& name) {
  const std::string text = QueryText(request, name);
  uint32_t number = 0;
  if (text.empty() || absl::SimpleAtoi(text, &number)) return number;
  return InvalidQuery(name, " must be a whole number");
}

absl::StatusOr<int> QueryChoice(const http::Request& request, const std::string& name,
                                const google::protobuf::EnumDescriptor& type) {
  const std::string text = QueryText(request, name);
  if (text.empty()) return 0;
  std::vector<std::string> words;
  for (int i = 1; i < type.value_count(); ++i) {
    const int value = type.value(i)->number();
    if (words.emplace_back(EnumWord(type, value)) == text) return value;
  }
  return InvalidQuery(name, " must be one of ", absl::StrJoin(words, ", "));
}

absl::StatusOr<std::string> TokenOf(const http::Request& request) {
  constexpr absl::string_view kScheme = "Bearer ";
  std::string token = HeaderOf(request, "authorization");
  // Any other scheme is ignored, since it may be a login to a proxy in front of this server.
  if (!absl::StartsWithIgnoreCase(token, kScheme)) return "";
  token.erase(0, kScheme.size());
  DF_RETURN_IF_ERROR(HashToken(token).status());
  return token;
}

absl::Status ReadBody(const http::Request& request, google::protobuf::Message& message) {
  if (!absl::StartsWith(HeaderOf(request, "content-type"), "application/json")) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_json",
                   "send Content-Type: application/json");
  }
  return FromJson(request.body, message);
}

absl::Status NoSuchPage() {
  return Refusal(absl::StatusCode::kNotFound, "no_such_page", "there is nothing at this address");
}

v1::WebRefusal ForViewer(const absl::Status& status) {
  v1::WebRefusal refusal;
  refusal.set_reason(std::string(ReasonOf(status)));
  refusal.set_message(refusal.reason() == "no_answer" ? "the contest's servers are not answering"
                                                      : Printable(SentenceOf(status)));
  return refusal;
}

http::Response JsonResponse(std::string json) {
  return {.content_type = "application/json",
          .body = std::move(json),
          .headers = {{"Cache-Control", "no-store"}}};
}

http::Response RefusalResponse(const absl::Status& status) {
  http::Response response = JsonResponse(ToJson(ForViewer(status)));
  response.status = HttpStatusOf(status.code());
  return response;
}

}  // namespace darkforest::web
