#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "darkforest/v1/submission_service.pb.h"
#include "tools/sandbox/sandbox.h"

namespace darkforest {

inline Sandbox& TestSandbox() {
  static Sandbox* const sandbox = Sandbox::Open().value().release();
  return *sandbox;
}

inline v1::BotFiles FilesOf(const std::map<std::string, std::string>& contents) {
  v1::BotFiles files;
  for (const auto& [path, text] : contents) {
    v1::BotFile& file = *files.add_files();
    file.set_path(path);
    file.set_contents(text);
  }
  return files;
}

// A word for a command line, by which a test finds its own processes.
inline std::string NewMark() {
  static int marks = 0;
  return absl::StrCat("mark-", getpid(), "-", ++marks, "-end");
}

inline std::vector<pid_t> ProcessesMarked(const std::string& mark) {
  std::vector<pid_t> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string command;
    std::getline(std::ifstream(entry.path() / "cmdline"), command);
    if (absl::StrContains(command, mark)) found.push_back(std::stoi(entry.path().filename()));
  }
  return found;
}

}  // namespace darkforest
