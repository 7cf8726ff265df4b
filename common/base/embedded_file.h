#pragma once

#include "absl/strings/string_view.h"

namespace darkforest {

// A file that tools/embed.cmake compiled into the program.
struct EmbeddedFile {
  absl::string_view path;
  absl::string_view contents;
};

}  // namespace darkforest
