#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// How a file of CSV is saved.
struct CsvStyle {
  char separator = ',';
  bool byte_order_mark = false;
  bool crlf = false;
  // Whether a cell that a spreadsheet would run, such as "=1+1", gains a leading apostrophe.
  bool guards_formulas = true;
};

// Excel reads a file as UTF-8 only if it has the mark. Users' text must go through ExcelText.
inline constexpr CsvStyle kExcelCsv = {
    .byte_order_mark = true, .crlf = true, .guards_formulas = false};

// What a file in that style has before its first row.
inline std::string CsvStart(const CsvStyle& style) { return style.byte_order_mark ? "\uFEFF" : ""; }

// One row of CSV with its line end.
std::string CsvRow(const std::vector<std::string>& cells, const CsvStyle& style = {});

// The cell in which Excel shows `text` unchanged. What it would take for a number, a date or a
// formula becomes a formula that is only a string, such as ="007".
std::string ExcelText(const std::string& text);

struct CsvRecord {
  // The line on which it starts, from 1.
  int line = 0;
  // Without the space around them.
  std::vector<std::string> cells;
};

// The records of `text` that hold anything. With no `separator`, each has one cell. Refuses a quote
// that is never closed, with `invalid_csv`.
absl::StatusOr<std::vector<CsvRecord>> SplitCsv(absl::string_view text,
                                                std::optional<char> separator);

}  // namespace darkforest
