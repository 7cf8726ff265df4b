#pragma once

#include <optional>
#include <string>

#include "boost/beast/http/message.hpp"
#include "boost/beast/http/string_body.hpp"
#include "common/http/server.h"

// Between Beast's messages and ours.
namespace darkforest::http {

using ParsedRequest = boost::beast::http::request<boost::beast::http::string_body>;

// Nothing if the target is not a path with valid percent-encoding. Leaves `peer` empty.
std::optional<Request> ToRequest(ParsedRequest parsed);

enum class Framing {
  kKeepOpen,
  kLastResponse,
  // The body runs until the connection closes.
  kStream,
};

// The status line and headers of `response`, with those of `common` that it does not set itself.
std::string HeadOf(const Response& response, const Headers& common, Framing framing);

}  // namespace darkforest::http
