#include "tools/organiser/team_list.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/names.h"
#include "tools/organiser/csv.h"

namespace darkforest {
namespace {

constexpr size_t kMostRowsAboveHeader = 20;

template <typename... Pieces>
absl::Status InvalidTeamList(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_team_list", sentence...);
}

std::string HeaderKey(absl::string_view header) {
  return absl::StrReplaceAll(NameKey(header), {{" ", ""}, {"_", ""}, {"-", ""}, {":", ""}});
}

// The header and the rows below it, under one guess at the separator.
struct TeamTable {
  std::vector<CsvRecord> rows;
  std::vector<size_t> name_columns;

  const std::vector<std::string>& headers() const { return rows.front().cells; }
};

size_t FilledCells(const std::vector<std::string>& cells) {
  return cells.size() - std::ranges::count(cells, "");
}

std::vector<size_t> ColumnsHeaded(const CsvRecord& row, const std::vector<std::string>& keys) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < row.cells.size(); ++column) {
    if (std::ranges::count(keys, HeaderKey(row.cells[column])) > 0) columns.push_back(column);
  }
  return columns;
}

// The header is the fullest row near the top that has one of `keys`: a title is never as full.
absl::StatusOr<std::optional<TeamTable>> FindTeamTable(absl::string_view text,
                                                       const std::vector<std::string>& keys) {
  std::optional<TeamTable> best;
  absl::Status unreadable;
  for (const std::optional<char> separator : {std::optional<char>(), {','}, {';'}, {'\t'}}) {
    const absl::StatusOr<std::vector<CsvRecord>> rows = SplitCsv(text, separator);
    unreadable.Update(rows.status());
    for (size_t i = 0; rows.ok() && i < std::min(rows->size(), kMostRowsAboveHeader); ++i) {
      const CsvRecord& row = (*rows)[i];
      std::vector<size_t> columns = ColumnsHeaded(row, keys);
      if (!columns.empty() && (!best || FilledCells(row.cells) > FilledCells(best->headers()))) {
        best = {{rows->begin() + i, rows->end()}, std::move(columns)};
      }
    }
  }
  if (!best) DF_RETURN_IF_ERROR(unreadable);
  return best;
}

absl::StatusOr<TeamTable> ReadTeamTable(absl::string_view text, absl::string_view name_header) {
  // "Teams" is more often a title, so it counts only where nothing else does.
  std::vector<std::vector<std::string>> guesses = {
      {"name", "team", "teamname", "player", "playername", "username"},
      {"names", "teams", "teamnames", "players"}};
  if (!name_header.empty()) guesses = {{HeaderKey(name_header)}};
  for (const std::vector<std::string>& keys : guesses) {
    DF_ASSIGN_OR_RETURN(std::optional<TeamTable> table, FindTeamTable(text, keys));
    if (!table) continue;
    if (table->name_columns.size() == 1) return *std::move(table);
    return InvalidTeamList("line ", table->rows.front().line, ": both \"",
                           Printable(table->headers()[table->name_columns[0]]), "\" and \"",
                           Printable(table->headers()[table->name_columns[1]]),
                           "\" could head the names; choose one with --column");
  }
  return InvalidTeamList("no column is headed \"",
                         name_header.empty() ? "name\" or \"team" : Printable(name_header),
                         "\"; add that header, or give the right one with --column");
}

// The cells of `row` that stand under a header, other than the name.
std::vector<std::string> DetailsIn(const TeamTable& table, const CsvRecord& row) {
  std::vector<std::string> details;
  for (size_t column = 0; column < table.headers().size(); ++column) {
    if (column == table.name_columns.front() || table.headers()[column].empty()) continue;
    details.push_back(column < row.cells.size() ? row.cells[column] : "");
  }
  return details;
}

// A header again, where two lists were pasted together, or the fence around a pasted block.
bool IsFiller(const TeamTable& table, const CsvRecord& row) {
  return row.cells == table.headers() || row.cells == std::vector<std::string>{"```"};
}

absl::StatusOr<Team> ReadTeam(const TeamTable& table, const CsvRecord& row) {
  for (size_t column = table.headers().size(); column < row.cells.size(); ++column) {
    if (row.cells[column].empty()) continue;
    return InvalidTeamList(
        "this row has more cells than the header; put quotes around a cell "
        "that holds the separator");
  }
  const size_t column = table.name_columns.front();
  if (column >= row.cells.size() || row.cells[column].empty()) {
    return InvalidTeamList("this row has no name; give it one or remove it");
  }
  DF_ASSIGN_OR_RETURN(std::string name, CleanName(row.cells[column]));
  return Team{std::move(name), DetailsIn(table, row)};
}

}  // namespace

absl::StatusOr<TeamList> ParseTeamList(absl::string_view text, absl::string_view name_header) {
  DF_ASSIGN_OR_RETURN(text, DecodeText(text));
  DF_ASSIGN_OR_RETURN(const TeamTable table, ReadTeamTable(text, name_header));
  TeamList list{.detail_headers = DetailsIn(table, table.rows.front())};
  absl::flat_hash_map<std::string, int> line_of_name;
  for (size_t i = 1; i < table.rows.size(); ++i) {
    const CsvRecord& row = table.rows[i];
    if (IsFiller(table, row)) continue;
    const std::string place = absl::StrCat("line ", row.line);
    DF_ASSIGN_OR_RETURN(Team team, At(place, ReadTeam(table, row)));
    if (const auto [first, is_new] = line_of_name.emplace(NameKey(team.name), row.line); !is_new) {
      return InvalidTeamList(place, ": \"", team.name, "\" is also on line ", first->second,
                             "; list each team once");
    }
    list.teams.push_back(std::move(team));
  }
  if (list.teams.empty())
    return InvalidTeamList("there are no teams below the header; list one on each row");
  if (const std::string last = NameKey(list.teams.back().name);
      last == "total" || last == "totals" || last == "grand total") {
    return InvalidTeamList("line ", line_of_name[last], ": \"", list.teams.back().name,
                           "\" looks like a sum; remove that row or, if it is a team, move it up");
  }
  return list;
}

}  // namespace darkforest
