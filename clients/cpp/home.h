#pragma once

#include <filesystem>
#include <vector>

#include "absl/strings/string_view.h"
#include "darkforest/v1/events.pb.h"

// What a client keeps on disk, in a layout that the Python package shares:
//
//   HOME/127.0.0.1_7410/season-1/alice-5f3a9c01.token   a token, readable only by its owner
//   HOME/127.0.0.1_7410/season-1/receipts.jsonl         a Receipt a line, as Protobuf JSON
//
// Each registry has its own folder, so that a token is only ever sent to the one that knows it.
namespace darkforest {

// $XDG_CONFIG_HOME/darkforest, else ~/.config/darkforest; empty if neither variable is set.
std::filesystem::path DefaultHome();

std::filesystem::path SeasonFolder(const std::filesystem::path& home, absl::string_view registry,
                                   uint32_t season);

// The seasons of a registry that have a folder.
std::vector<uint32_t> SavedSeasons(const std::filesystem::path& home, absl::string_view registry);

// The token files in a season's folder, by name.
std::vector<std::filesystem::path> TokenFiles(const std::filesystem::path& season_folder);

// Appends a receipt to its season's file. Several programs may do so at once. The write that it
// stands for has happened, so a failure here is only a warning on stderr.
void KeepReceipt(const std::filesystem::path& home, absl::string_view registry,
                 const v1::Receipt& receipt);

}  // namespace darkforest
