#include "tools/starters/starters.h"

#include <map>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/files.h"

namespace darkforest {
namespace {

namespace fs = std::filesystem;

fs::path PathOf(const EmbeddedFile& file) { return std::string(file.path); }

std::string LanguageMeantBy(absl::string_view name) {
  const std::map<std::string, std::string> other_names = {
      {"c++", "cpp"}, {"js", "javascript"}, {"node", "javascript"}, {"py", "python"}};
  const std::string lower = absl::AsciiStrToLower(name);
  return other_names.contains(lower) ? other_names.at(lower) : lower;
}

}  // namespace

std::set<std::string> StarterLanguages() {
  std::set<std::string> languages;
  for (const EmbeddedFile& file : StarterFiles()) languages.insert(PathOf(file).parent_path());
  languages.erase("");
  return languages;
}

absl::StatusOr<std::vector<std::string>> WriteStarter(absl::string_view language,
                                                      const fs::path& folder) {
  const std::string meant = LanguageMeantBy(language);
  if (!StarterLanguages().contains(meant)) {
    return Refusal(absl::StatusCode::kInvalidArgument, "unknown_language",
                   "there is no starter in \"", Printable(language), "\"; choose one of ",
                   absl::StrJoin(StarterLanguages(), ", "));
  }
  std::map<fs::path, absl::string_view> files;
  for (const EmbeddedFile& file : StarterFiles()) {
    const fs::path source = PathOf(file);
    if (source.has_parent_path() && source.parent_path() != meant) continue;
    const fs::path path = folder / source.filename();
    // A link counts too, even one that leads nowhere.
    if (std::error_code missing; fs::exists(fs::symlink_status(path, missing))) {
      return Refusal(absl::StatusCode::kAlreadyExists, "file_exists", Printable(path.string()),
                     " is there already, so nothing was written; choose another folder");
    }
    files[path] = file.contents;
  }

  DF_RETURN_IF_ERROR(CreateFolder(folder));
  std::vector<std::string> names;
  for (const auto& [path, contents] : files) {
    DF_RETURN_IF_ERROR(WriteFile(path, contents));
    names.push_back(path.filename());
  }
  return names;
}

}  // namespace darkforest
