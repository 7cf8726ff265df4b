#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

// Text for a terminal. Results go to stdout, and everything else to stderr. Any thread may print.
namespace darkforest::cli {

// Writes `text` to stdout at once, ended by a newline unless it is empty or has one. Users' text in
// it must have been through Printable.
void PrintLines(absl::string_view text);

// Like PrintLines, but to stderr.
void PrintNote(absl::string_view text);

// Like Printable, but keeps newlines.
std::string PrintableLines(absl::string_view text);

// Asks on the terminal. Without one, or without a yes, the answer is no.
bool Confirm(absl::string_view question);

// Reads a line from the terminal without showing it; empty if there is no terminal.
std::string AskSecret(absl::string_view prompt);

// Columns that line up in any script. Cells go through Printable.
class Table {
 public:
  // A heading that starts with '>' aligns its column to the right, as numbers want.
  explicit Table(std::vector<std::string> headings);

  // Takes strings and numbers, one for each column.
  template <typename... Cells>
  void AddRow(const Cells&... cells) {
    AddCells({absl::StrCat(cells)...});
  }
  void AddCells(std::vector<std::string> cells);

  // The headings are left out if all are empty.
  std::string ToText() const;

 private:
  std::vector<bool> to_right_;
  std::vector<std::vector<std::string>> rows_;
};

// A label and its value on each line, lined up. Values go through Printable.
std::string FormatFields(const std::vector<std::pair<std::string, std::string>>& fields);

}  // namespace darkforest::cli
