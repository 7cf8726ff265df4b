#include "common/http/messages.h"

#include <algorithm>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "boost/beast/http/write.hpp"
#include "boost/url/pct_string_view.hpp"

namespace darkforest::http {
namespace {

using Halves = std::pair<absl::string_view, absl::string_view>;

std::optional<std::string> PercentDecoded(absl::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view({text.data(), text.size()});
  return encoded ? std::optional(encoded->decode()) : std::nullopt;
}

}  // namespace

std::optional<Request> ToRequest(ParsedRequest parsed) {
  const std::string target(parsed.target());
  const Halves halves = absl::StrSplit(target, absl::MaxSplits('?', 1));
  std::optional<std::string> path = PercentDecoded(halves.first);
  if (!path || !path->starts_with('/')) return std::nullopt;

  const bool is_head = parsed.method() == boost::beast::http::verb::head;
  Request request{.method = is_head ? "GET" : std::string(parsed.method_string()),
                  .path = *std::move(path),
                  .body = std::move(parsed.body())};

  const std::string query = absl::StrReplaceAll(halves.second, {{"+", " "}});
  for (const absl::string_view parameter : absl::StrSplit(query, '&', absl::SkipEmpty())) {
    const Halves encoded = absl::StrSplit(parameter, absl::MaxSplits('=', 1));
    const std::optional<std::string> name = PercentDecoded(encoded.first);
    const std::optional<std::string> value = PercentDecoded(encoded.second);
    if (!name || !value) return std::nullopt;
    request.query[*name] = *value;
  }
  for (const auto& field : parsed) {
    std::string& value = request.headers[absl::AsciiStrToLower(std::string(field.name_string()))];
    absl::StrAppend(&value, value.empty() ? "" : ",", std::string(field.value()));
  }
  return request;
}

std::string HeadOf(const Response& response, const Headers& common, Framing framing) {
  boost::beast::http::response_header<> head;
  head.result(response.status);
  const auto set = [&head](const std::string& name, std::string value) {
    // A line break in a value would start a header of the value's choosing.
    std::ranges::replace_if(value, absl::ascii_iscntrl, ' ');
    head.set(name, value);
  };
  set("Content-Type", response.content_type);
  for (const auto& [name, value] : common) set(name, value);
  for (const auto& [name, value] : response.headers) set(name, value);
  if (framing != Framing::kStream) set("Content-Length", std::to_string(response.body.size()));
  if (framing != Framing::kKeepOpen) set("Connection", "close");
  std::ostringstream text;
  text << head;
  return text.str();
}

}  // namespace darkforest::http
