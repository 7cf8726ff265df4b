#pragma once

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace darkforest::web {

struct EmbeddedFile {
  // Where it is served, such as "/main.js" or "/downloads/proto/darkforest/v1/game.proto".
  absl::string_view path;
  absl::string_view contents;
};

// The page and the downloads. embed.cmake writes the definition.
absl::Span<const EmbeddedFile> EmbeddedFiles();

}  // namespace darkforest::web
