#include "tools/cli/frame/output.h"

#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/check.h"
#include "common/base/text.h"

namespace darkforest::cli {
namespace {

void WriteLines(std::FILE* file, absl::string_view text) {
  if (text.empty()) return;
  const std::string lines = absl::StrCat(text, absl::EndsWith(text, "\n") ? "" : "\n");
  std::fwrite(lines.data(), 1, lines.size(), file);
  std::fflush(file);
}

std::string AskLine(absl::string_view prompt) {
  if (isatty(STDIN_FILENO) == 0) return "";
  std::cerr << prompt << ' ';
  std::string line;
  std::getline(std::cin, line);
  return std::string(absl::StripAsciiWhitespace(line));
}

}  // namespace

void PrintLines(absl::string_view text) { WriteLines(stdout, text); }

void PrintNote(absl::string_view text) { WriteLines(stderr, text); }

std::string PrintableLines(absl::string_view text) {
  return absl::StrJoin(absl::StrSplit(text, '\n'), "\n",
                       [](std::string* out, absl::string_view line) { *out += Printable(line); });
}

bool Confirm(absl::string_view question) {
  const std::string answer = absl::AsciiStrToLower(AskLine(absl::StrCat(question, " [y/N]")));
  return answer == "y" || answer == "yes";
}

std::string AskSecret(absl::string_view prompt) {
  termios shown;
  if (tcgetattr(STDIN_FILENO, &shown) != 0) return "";
  termios hidden = shown;
  hidden.c_lflag = (hidden.c_lflag & ~ECHO) | ECHONL;
  tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  std::string secret = AskLine(prompt);
  tcsetattr(STDIN_FILENO, TCSANOW, &shown);
  return secret;
}

Table::Table(std::vector<std::string> headings) {
  bool has_headings = false;
  for (std::string& heading : headings) {
    to_right_.push_back(absl::StartsWith(heading, ">"));
    if (to_right_.back()) heading.erase(0, 1);
    has_headings |= !heading.empty();
  }
  if (has_headings) AddCells(std::move(headings));
}

void Table::AddCells(std::vector<std::string> cells) {
  DF_CHECK(cells.size() == to_right_.size());
  for (std::string& cell : cells) cell = Printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::ToText() const {
  std::vector<int> widths(to_right_.size());
  for (const std::vector<std::string>& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], DisplayWidth(row[i]));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - DisplayWidth(row[i]), ' ');
      absl::StrAppend(&line, to_right_[i] ? padding + row[i] : row[i] + padding, "  ");
    }
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return text;
}

std::string FormatFields(const std::vector<std::pair<std::string, std::string>>& fields) {
  Table table({"", ""});
  for (const auto& [label, value] : fields) table.AddRow(label, value);
  return table.ToText();
}

}  // namespace darkforest::cli
