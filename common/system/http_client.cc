#include "common/system/http_client.h"

#include <curl/curl.h>

#include <cstring>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/base/check.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/proxy.h"

namespace darkforest {
namespace {

constexpr size_t kMostReplyBytes = 64 << 20;

size_t AppendToBody(char* data, size_t /*unit*/, size_t size, void* context) {
  auto& body = *static_cast<std::string*>(context);
  if (body.size() + size > kMostReplyBytes) return 0;
  body.append(data, size);
  return size;
}

int AbortIfStopped(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<const std::stop_token*>(context)->stop_requested() ? 1 : 0;
}

std::string CookiesSetIn(CURL* curl) {
  std::vector<absl::string_view> cookies;
  curl_header* header = nullptr;
  while (curl_easy_header(curl, "Set-Cookie", cookies.size(), CURLH_HEADER, -1, &header) ==
         CURLHE_OK) {
    cookies.emplace_back(header->value, std::strcspn(header->value, ";"));
  }
  return absl::StrJoin(cookies, "; ");
}

std::optional<Proxy> ProxyTo(const std::string& url) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), CURLU_GUESS_SCHEME) != CURLUE_OK) {
    return std::nullopt;
  }
  const auto part = [&parsed](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, 0);
    const absl::Cleanup free_text = [text] { curl_free(text); };
    return std::string(absl::NullSafeStringView(text));
  };
  return Proxy::For(part(CURLUPART_SCHEME),
                    absl::StripSuffix(absl::StripPrefix(part(CURLUPART_HOST), "["), "]"));
}

}  // namespace

absl::StatusOr<HttpReply> Fetch(const HttpRequest& request) {
  curl_slist* headers = nullptr;
  const absl::Cleanup free_headers = [&headers] { curl_slist_free_all(headers); };
  for (const std::string& header : request.headers) {
    if (Printable(header) != header) {
      return absl::InvalidArgumentError("an HTTP header cannot hold control characters");
    }
    headers = curl_slist_append(headers, header.c_str());
  }

  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  DF_CHECK(curl != nullptr);
  HttpReply reply;
  // curl would choose a proxy by itself, but cannot say whether it did.
  const std::optional<Proxy> proxy = ProxyTo(request.url);
  if (proxy) reply.route = absl::StrCat(" (through ", proxy->Describe(), ")");
  curl_easy_setopt(curl.get(), CURLOPT_PROXY, proxy ? proxy->url.c_str() : "");
  curl_easy_setopt(curl.get(), CURLOPT_NOPROXY, "");
  curl_easy_setopt(curl.get(), CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(curl.get(), CURLOPT_USERAGENT, "darkforest");
  curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT_MS, absl::ToInt64Milliseconds(request.timeout));
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, AppendToBody);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &reply.body);
  curl_easy_setopt(curl.get(), CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl.get(), CURLOPT_XFERINFOFUNCTION, AbortIfStopped);
  curl_easy_setopt(curl.get(), CURLOPT_XFERINFODATA, &request.stop);
  if (request.body) curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, request.body->c_str());

  if (const CURLcode error = curl_easy_perform(curl.get()); error != CURLE_OK) {
    return absl::UnavailableError(absl::StrCat(
        "no reply from ", Printable(request.url), reply.route, ": ",
        error == CURLE_WRITE_ERROR ? absl::StrCat("it is over ", kMostReplyBytes >> 20, " MiB")
                                   : curl_easy_strerror(error)));
  }
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  reply.status = static_cast<int>(status);
  reply.cookies = CookiesSetIn(curl.get());
  return reply;
}

}  // namespace darkforest
