#include "tools/bot_files/clutter.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace darkforest {
namespace {

bool IsOneOf(absl::string_view text, std::initializer_list<absl::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

}  // namespace

bool IsClutter(absl::string_view name) {
  return absl::StartsWith(name, ".") || absl::EndsWith(name, "~") ||
         absl::EndsWith(name, ".dSYM") ||
         IsOneOf(name, {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini", "Icon\r"});
}

bool IsBuildOutput(absl::string_view path, absl::string_view start) {
  const std::string extension = std::filesystem::path(std::string(path)).extension();
  if (IsOneOf(extension, {".class", ".o", ".exe", ".pdb"})) return true;
  // These begin the programs of Linux and macOS.
  return IsOneOf(extension, {"", ".out"}) &&
         IsOneOf(start.substr(0, 4), {"\177ELF", "\xCF\xFA\xED\xFE", "\xCA\xFE\xBA\xBE"});
}

IgnoreRules::IgnoreRules(absl::string_view text) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  for (absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    line = absl::StripTrailingAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    Rule& rule = rules_.emplace_back();
    rule.keeps = absl::ConsumePrefix(&line, "!");
    rule.only_folders = absl::ConsumeSuffix(&line, "/");
    absl::ConsumePrefix(&line, "**/");
    rule.whole_path = absl::StrContains(line, '/');
    rule.pattern = std::string(absl::StripPrefix(line, "/"));
  }
}

bool IgnoreRules::Names(absl::string_view path) {
  const bool is_folder = absl::ConsumeSuffix(&path, "/");
  const std::string whole(path);
  const std::string name = whole.substr(whole.rfind('/') + 1);
  bool named = false;
  for (const Rule& rule : rules_) {
    if (exhausted() || (rule.only_folders && !is_folder)) continue;
    const std::string& subject = rule.whole_path ? whole : name;
    effort_ += (std::ssize(rule.pattern) + 8) * (std::ssize(subject) + 8);
    const int flags = absl::StrContains(rule.pattern, "**") ? 0 : FNM_PATHNAME;
    if (fnmatch(rule.pattern.c_str(), subject.c_str(), flags) == 0) named = !rule.keeps;
  }
  return named;
}

}  // namespace darkforest
