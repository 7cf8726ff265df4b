#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace darkforest {

// One row of CSV with its line end. A cell that a spreadsheet would run as a formula, such as
// "=1+1", gains a leading apostrophe.
std::string CsvRow(const std::vector<std::string>& cells);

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
