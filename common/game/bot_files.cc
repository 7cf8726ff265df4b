#include "common/game/bot_files.h"

#include <algorithm>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "common/base/compress.h"
#include "common/base/hash.h"
#include "common/base/size_text.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/limits.h"

namespace darkforest {

std::string QuotedPath(absl::string_view path) {
  return absl::StrCat("\"", Printable(path.substr(0, limits::kBotPathBytes)), "\"");
}

absl::Status CheckBotPath(absl::string_view path) {
  if (path.size() > limits::kBotPathBytes) {
    return InvalidBotFile(path, "is longer than ", limits::kBotPathBytes, " bytes; shorten it");
  }
  if (Printable(path) != path || absl::StrContains(path, '\\')) {
    return InvalidBotFile(path, "has a character that a file's name cannot have; rename it");
  }
  if (absl::StartsWith(path, "/")) {
    return InvalidBotFile(path, "is an absolute path; give each file's place in the bot's folder");
  }
  for (const absl::string_view name : absl::StrSplit(path, '/')) {
    if (name == "..") return InvalidBotFile(path, "has \"..\"; keep every file inside the folder");
    if (name.empty() || name == ".") {
      return InvalidBotFile(path, "is not a plain path, such as \"lib/maps.py\"");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckBotFiles(const v1::BotFiles& bot, int64_t most_bytes, int most_files) {
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  if (bot.files().empty()) return InvalidBot("this bot has no files");
  if (bot.files_size() > most_files) {
    return Refusal(kInvalid, "bot_too_large", "this bot has more than ", most_files,
                   " files, such as ", QuotedPath(bot.files(most_files).path()),
                   "; leave out those that it does not need");
  }
  if (SizeOf(bot) > most_bytes) {
    const v1::BotFile& largest = *std::max_element(
        bot.files().begin(), bot.files().end(), [](const v1::BotFile& a, const v1::BotFile& b) {
          return a.contents().size() < b.contents().size();
        });
    return Refusal(kInvalid, "bot_too_large", "this bot's files take more than ",
                   RoughSize(most_bytes), ", and the largest is ", QuotedPath(largest.path()),
                   "; leave out those that it does not need");
  }
  absl::flat_hash_set<absl::string_view> paths;
  for (const v1::BotFile& file : bot.files()) {
    DF_RETURN_IF_ERROR(CheckBotPath(file.path()));
    if (!paths.insert(file.path()).second) return InvalidBotFile(file.path(), "is given twice");
  }
  for (const v1::BotFile& file : bot.files()) {
    for (absl::string_view folder = file.path(); absl::StrContains(folder, '/');) {
      folder = folder.substr(0, folder.rfind('/'));
      if (paths.contains(folder)) return InvalidBotFile(folder, "is both a file and a folder");
    }
  }
  return absl::OkStatus();
}

int64_t SizeOf(const v1::BotFiles& bot) {
  int64_t size = 0;
  for (const v1::BotFile& file : bot.files()) size += std::ssize(file.contents());
  return size;
}

Bytes32 HashOf(const v1::BotFiles& bot) {
  absl::btree_map<absl::string_view, Bytes32> hashes;
  for (const v1::BotFile& file : bot.files()) hashes[file.path()] = Sha256({file.contents()});
  std::string listing;
  for (const auto& [path, hash] : hashes) {
    absl::StrAppend(&listing, ToHex(AsView(hash)), "  ", path, "\n");
  }
  return Sha256({listing});
}

std::string PackBotFiles(const v1::BotFiles& bot) { return Compress(bot.SerializeAsString()); }

absl::StatusOr<v1::BotFiles> UnpackBotFiles(absl::string_view packed) {
  // The paths take far less than the contents may.
  const absl::StatusOr<std::string> bytes = TakeCompressed(packed, 2 * limits::kBuildBytes);
  v1::BotFiles bot;
  if (!bytes.ok() || !bot.ParseFromString(*bytes)) {
    return Refusal(absl::StatusCode::kDataLoss, "damaged_bot",
                   "this bot's stored files do not unpack; change any file, and submit it again");
  }
  DF_RETURN_IF_ERROR(CheckBotFiles(bot, limits::kBuildBytes, limits::kBuildFiles));
  return bot;
}

}  // namespace darkforest
