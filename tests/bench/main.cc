// Run it from the repository's root, as `./dev bench` does.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/system/open_files.h"
#include "tests/bench/bench.h"
#include "tests/bench/floor.h"
#include "tests/bench/played_season.h"

namespace darkforest::bench {
namespace {

struct Group {
  std::string name;
  Rows (*measure)(const Options&);
  bool in_quick = true;
};

const std::vector<Group> kGroups = {
    {"engine", MeasureEngine},           {"sim", MeasureSim},
    {"bots", MeasureHouseBots},          {"pipes", MeasurePipes},
    {"replay", MeasureReplay},           {"audit", MeasureAudit},
    {"ratings", MeasureRatings},         {"practice", MeasurePractice},
    {"training", MeasureTraining},       {"live", MeasureLive},
    {"crowd", MeasureCrowd, false},      {"lockstep", MeasureLockstep},
    {"idle", MeasureIdle, false},        {"submitted", MeasureSubmitted, false},
    {"season", MeasureSeason},           {"seasons", MeasureManySeasons},
    {"postgres", MeasurePostgres, false}};

std::string Figures(const Row& row, bool json) {
  return absl::StrJoin(row.figures, json ? ", " : "  ", [&](std::string* out, const auto& figure) {
    const auto& [name, value] = figure;
    const std::string number =
        value < 100 ? absl::StrFormat("%.3g", value) : absl::StrFormat("%.0f", value);
    absl::StrAppend(out, json ? "\"" + name + "\": " : name + "=", number);
  });
}

int Usage() {
  const auto name_of = [](std::string* out, const Group& group) { *out += group.name; };
  absl::FPrintF(stderr, "usage: ./dev bench [--quick] [--json] [%s]...\n",
                absl::StrJoin(kGroups, "|", name_of));
  return 2;
}

// For wide.py: --ladder or --contest, a file, and how many players and matches.
int WritePlayed(const std::vector<std::string>& words) {
  const auto write = words[0] == "--ladder" ? WritePlayedLadder : WritePlayedContest;
  write(words[1], std::stoul(words[2]), std::stoul(words[3]));
  return 0;
}

int Run(const std::vector<std::string>& words) {
  const std::filesystem::path build =
      std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  Options options = {.programs = build / "bin"};
  bool json = false;
  std::set<std::string> chosen;
  for (const std::string& word : words) {
    if (word == "--quick") {
      options.quick = true;
    } else if (word == "--json") {
      json = true;
    } else if (std::ranges::count(kGroups, word, &Group::name) == 1) {
      chosen.insert(word);
    } else {
      return Usage();
    }
  }
  // Not under /tmp, which may be memory, where a sync is free.
  options.scratch = build / absl::StrCat("bench-", getpid());
  std::filesystem::create_directories(options.scratch);
  RaiseOpenFileLimit();

  std::vector<std::string> members;
  for (const Group& group : kGroups) {
    if (chosen.empty() ? options.quick && !group.in_quick : !chosen.contains(group.name)) continue;
    for (const Row& row : group.measure(options)) {
      absl::FPrintF(json ? stderr : stdout, "%-18s %s\n", row.name, Figures(row, false));
      members.push_back(absl::StrFormat("  \"%s\": {%s}", row.name, Figures(row, true)));
    }
    std::fflush(stdout);
  }
  if (json) absl::PrintF("{\n%s\n}\n", absl::StrJoin(members, ",\n"));
  std::filesystem::remove_all(options.scratch);
  return 0;
}

}  // namespace
}  // namespace darkforest::bench

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == "--floor") darkforest::bench::ServeFloor(words[1], words[2]);
  if (words.size() == 4 && (words[0] == "--ladder" || words[0] == "--contest")) {
    return darkforest::bench::WritePlayed(words);
  }
  return darkforest::bench::Run(words);
}
