#include "clients/cpp/home.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "clients/cpp/client_options.h"
#include "common/base/json.h"
#include "common/base/text.h"
#include "common/system/files.h"

namespace darkforest {

namespace fs = std::filesystem;

fs::path DefaultHome() {
  const fs::path config = FromEnvironment("XDG_CONFIG_HOME");
  if (!config.empty()) return config / "darkforest";
  const fs::path home = FromEnvironment("HOME");
  return home.empty() ? home : home / ".config" / "darkforest";
}

fs::path SeasonFolder(const fs::path& home, absl::string_view registry, uint32_t season) {
  std::string folder(registry);
  std::ranges::replace_if(
      folder, [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-'; }, '_');
  return home / folder / absl::StrCat("season-", season);
}

std::vector<uint32_t> SavedSeasons(const fs::path& home, absl::string_view registry) {
  std::vector<uint32_t> seasons;
  std::error_code missing;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(SeasonFolder(home, registry, 0).parent_path(), missing)) {
    const std::string name = entry.path().filename().string();
    uint32_t season = 0;
    if (absl::SimpleAtoi(absl::StripPrefix(name, "season-"), &season)) seasons.push_back(season);
  }
  return seasons;
}

std::vector<fs::path> TokenFiles(const fs::path& season_folder) {
  std::vector<fs::path> files;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(season_folder, missing)) {
    if (entry.path().extension() == ".token") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

void KeepReceipt(const fs::path& home, absl::string_view registry, const v1::Receipt& receipt) {
  const fs::path path = SeasonFolder(home, registry, receipt.season()) / "receipts.jsonl";
  const std::string line = ToJson(receipt) + "\n";
  if (CreateFolder(path.parent_path()).ok() && std::ofstream(path, std::ios::app)
                                                   << line << std::flush) {
    return;
  }
  std::cerr << absl::StrCat("warning: cannot write ", Printable(path.string()),
                            ", so keep this receipt yourself: ", line);
}

}  // namespace darkforest
