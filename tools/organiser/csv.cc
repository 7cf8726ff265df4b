#include "tools/organiser/csv.h"

#include <algorithm>
#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/base/status.h"

namespace darkforest {
namespace {

bool CouldRunAsFormula(const std::string& cell) {
  const bool is_negative_number =
      cell.starts_with('-') && cell.find_first_not_of("0123456789.", 1) == std::string::npos;
  return cell.find_first_of("=+-@\t\r") == 0 && !is_negative_number;
}

void AppendCsvCell(std::string* row, const std::string& text) {
  // A semicolon or a tab separates cells in some spreadsheets, and could start a formula there.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) {
    *row += text;
  } else {
    absl::StrAppend(row, "\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
  }
}

// Removes one cell from `text`, up to one of `ends`. Fails if its quote is never closed.
std::optional<std::string> TakeCsvCell(absl::string_view& text, absl::string_view ends) {
  std::string cell;
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  for (bool quoted = absl::ConsumePrefix(&text, "\""); quoted;) {
    const size_t quote = text.find('"');
    if (quote == absl::string_view::npos) return std::nullopt;
    absl::StrAppend(&cell, text.substr(0, quote));
    text.remove_prefix(quote + 1);
    quoted = absl::ConsumePrefix(&text, "\"");
    if (quoted) cell += '"';
  }
  const absl::string_view rest = text.substr(0, text.find_first_of(ends));
  absl::StrAppend(&cell, rest);
  text.remove_prefix(rest.size());
  return cell;
}

}  // namespace

std::string CsvRow(const std::vector<std::string>& cells, const CsvStyle& style) {
  const auto append = [&style](std::string* row, const std::string& cell) {
    AppendCsvCell(row, style.guards_formulas && CouldRunAsFormula(cell) ? "'" + cell : cell);
  };
  return absl::StrJoin(cells, std::string(1, style.separator), append) +
         (style.crlf ? "\r\n" : "\n");
}

std::string ExcelText(const std::string& text) {
  static const std::regex converted(
      "[-+=@'#$(.,0-9].*|true|false|(€|£|¥|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*[0-9]",
      std::regex::icase);
  if (!std::regex_match(text, converted)) return text;
  return absl::StrCat("=\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

absl::StatusOr<std::vector<CsvRecord>> SplitCsv(absl::string_view text,
                                                std::optional<char> separator) {
  const std::string lines = absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}}) + "\n";
  const std::string ends = {'\n', separator.value_or('\n')};
  std::vector<CsvRecord> records;
  int line = 1;
  CsvRecord record{.line = line};
  for (absl::string_view rest = lines; !rest.empty(); rest.remove_prefix(1)) {
    const std::optional<std::string> cell = TakeCsvCell(rest, ends);
    if (!cell) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_csv", "line ", line,
                     ": a quote opens here and is never closed; close it, or remove it");
    }
    line += static_cast<int>(std::ranges::count(*cell, '\n'));
    record.cells.emplace_back(absl::StripAsciiWhitespace(*cell));
    if (rest.front() != '\n') continue;
    if (!std::ranges::all_of(record.cells, &std::string::empty)) records.push_back(record);
    record = {.line = ++line};
  }
  return records;
}

}  // namespace darkforest
