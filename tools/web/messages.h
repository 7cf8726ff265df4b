#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/json.h"
#include "common/http/server.h"
#include "darkforest/v1/web.pb.h"

// Reads what a request says, and writes the API's messages and refusals as responses.
namespace darkforest::web {

// Each is empty if the request has none.
std::string HeaderOf(const http::Request& request, const std::string& name);
std::string QueryText(const http::Request& request, const std::string& name);

// 0 if the request has none. Refuses with `invalid_query`.
absl::StatusOr<uint32_t> QueryNumber(const http::Request& request, const std::string& name);

// The enum's value that a word such as "points" names; 0 if the request has none. Refuses with
// `invalid_query`.
absl::StatusOr<int> QueryChoice(const http::Request& request, const std::string& name,
                                const google::protobuf::EnumDescriptor& type);

// The bearer token; empty if there is none. Refuses with `invalid_token`.
absl::StatusOr<std::string> TokenOf(const http::Request& request);

// Reads a JSON body. Its Content-Type must say JSON, which a form on another site cannot set.
absl::Status ReadBody(const http::Request& request, google::protobuf::Message& message);

absl::Status NoSuchPage();

// `status` as a viewer may read it, without the addresses of the services behind this one.
v1::WebRefusal ForViewer(const absl::Status& status);

// These responses tell browsers not to cache them.
http::Response JsonResponse(std::string json);
http::Response RefusalResponse(const absl::Status& status);

template <typename Message>
absl::StatusOr<http::Response> AsResponse(const absl::StatusOr<Message>& reply) {
  if (!reply.ok()) return reply.status();
  return JsonResponse(ToJson(*reply));
}

}  // namespace darkforest::web
