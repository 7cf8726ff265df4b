#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "common/base/embedded_file.h"

namespace darkforest {

// The files of clients/starters, such as "rust/bot.rs". One outside any language's folder belongs
// to every starter. tools/embed.cmake writes the definition.
absl::Span<const EmbeddedFile> StarterFiles();

std::set<std::string> StarterLanguages();

// Writes a language's starter into `folder`, which it creates if need be, and returns the files'
// names. If any is there already, it writes nothing and refuses with `file_exists`.
absl::StatusOr<std::vector<std::string>> WriteStarter(absl::string_view language,
                                                      const std::filesystem::path& folder);

}  // namespace darkforest
