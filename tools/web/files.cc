#include "tools/web/files.h"

#include <map>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/base/hash.h"
#include "tools/web/embedded_files.h"
#include "tools/web/messages.h"

namespace darkforest::web {
namespace {

constexpr absl::string_view kDownloads = "/downloads/";

struct TaggedFile {
  absl::string_view contents;
  std::string etag;
};

const std::map<absl::string_view, TaggedFile>& FilesByPath() {
  static const auto* const files = [] {
    auto* tagged = new std::map<absl::string_view, TaggedFile>;
    for (const auto& [path, contents] : EmbeddedFiles()) {
      const std::string hash = ToHex(AsView(Sha256({contents})));
      (*tagged)[path] = {contents, absl::StrCat("\"", hash, "\"")};
    }
    return tagged;
  }();
  return *files;
}

std::string ContentTypeOf(absl::string_view path) {
  static constexpr std::pair<const char*, const char*> kTypes[] = {
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".svg", "image/svg+xml"},
      {".woff2", "font/woff2"},
      {".zip", "application/zip"}};
  for (const auto& [ending, type] : kTypes) {
    if (absl::EndsWith(path, ending)) return type;
  }
  return "text/plain; charset=utf-8";
}

}  // namespace

http::Response FileResponse(const http::Request& request) {
  const std::string path = request.path == "/" ? "/index.html" : request.path;
  const auto found = FilesByPath().find(path);
  if (found == FilesByPath().end() || request.method != "GET") return RefusalResponse(NoSuchPage());
  const auto& [contents, etag] = found->second;
  const bool unchanged = HeaderOf(request, "if-none-match") == etag;
  return {.status = unchanged ? 304 : 200,
          .content_type = ContentTypeOf(path),
          .body = std::string(unchanged ? "" : contents),
          .headers = {{"ETag", etag}, {"Cache-Control", "no-cache"}}};
}

std::vector<std::string> Downloads() {
  std::vector<std::string> paths;
  for (const EmbeddedFile& file : EmbeddedFiles()) {
    absl::string_view path = file.path;
    if (absl::ConsumePrefix(&path, kDownloads) && !absl::EndsWith(path, ".zip")) {
      paths.emplace_back(path);
    }
  }
  return paths;
}

}  // namespace darkforest::web
