#pragma once

#include "absl/types/span.h"
#include "common/base/embedded_file.h"

namespace darkforest::web {

// The page and the downloads, by where they are served, such as "/main.js" or
// "/downloads/proto/darkforest/v1/game.proto". tools/embed.cmake writes the definition.
absl::Span<const EmbeddedFile> EmbeddedFiles();

}  // namespace darkforest::web
