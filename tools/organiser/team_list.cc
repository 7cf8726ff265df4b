#include "tools/organiser/team_list.h"

#include <algorithm>
#include <optional>
#include <regex>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/names.h"
#include "common/look_alikes/look_alikes.h"
#include "tools/organiser/team_headers.h"

namespace darkforest {
namespace {

constexpr size_t kMostRowsAboveHeader = 20;

template <typename... Pieces>
absl::Status InvalidTeamList(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_team_list", sentence...);
}

// The header and the rows below it, under one guess at the separator.
struct TeamTable {
  std::vector<CsvRecord> rows;
  char separator = ',';
  size_t name_column = 0;

  const std::vector<std::string>& headers() const { return rows.front().cells; }
};

size_t FilledCells(const std::vector<std::string>& cells) {
  return cells.size() - std::ranges::count(cells, "");
}

using HeaderTest = absl::FunctionRef<bool(absl::string_view)>;

// The header is the fullest row near the top with a cell that `fits`: a title is never as full.
absl::StatusOr<std::optional<TeamTable>> FindTeamTable(absl::string_view text, HeaderTest fits) {
  std::optional<TeamTable> best;
  absl::Status unreadable;
  for (const std::optional<char> separator : {std::optional<char>(), {','}, {';'}, {'\t'}}) {
    const absl::StatusOr<std::vector<CsvRecord>> rows = SplitCsv(text, separator);
    unreadable.Update(rows.status());
    for (size_t i = 0; rows.ok() && i < std::min(rows->size(), kMostRowsAboveHeader); ++i) {
      const std::vector<std::string>& cells = (*rows)[i].cells;
      if (std::ranges::any_of(cells, fits) &&
          (!best || FilledCells(cells) > FilledCells(best->headers()))) {
        best = {{rows->begin() + i, rows->end()}, separator.value_or(',')};
      }
    }
  }
  if (!best) DF_RETURN_IF_ERROR(unreadable);
  return best;
}

absl::StatusOr<TeamTable> WithNameColumn(TeamTable table, HeaderTest fits) {
  const std::vector<std::string>& headers = table.headers();
  const int line = table.rows.front().line;
  const auto first = std::ranges::find_if(headers, fits);
  if (first == headers.end()) {
    return InvalidTeamList("line ", line,
                           ": no column is headed \"Team\", and names become public, "
                           "so choose one with --column: \"",
                           Printable(absl::StrJoin(headers, "\", \"")), "\"");
  }
  if (const auto second = std::find_if(first + 1, headers.end(), fits); second != headers.end()) {
    return InvalidTeamList("line ", line, ": both \"", Printable(*first), "\" and \"",
                           Printable(*second), "\" could head the names; choose one with --column");
  }
  table.name_column = first - headers.begin();
  return table;
}

absl::StatusOr<TeamTable> ReadChosenColumn(absl::string_view text, absl::string_view name_header) {
  const auto is_chosen = [key = HeaderKey(name_header)](absl::string_view header) {
    return !header.empty() && HeaderKey(header) == key;
  };
  DF_ASSIGN_OR_RETURN(std::optional<TeamTable> table, FindTeamTable(text, is_chosen));
  if (table) return WithNameColumn(*std::move(table), is_chosen);
  return InvalidTeamList("no column is headed \"", Printable(name_header),
                         "\"; add that header, or give the right one with --column");
}

absl::StatusOr<TeamTable> GuessColumn(absl::string_view text) {
  const auto heads_names = [](absl::string_view header) {
    return HeadsTeamNames(header) || HeadsAnyNames(header);
  };
  // "Teams" is more often a title, so it counts only where nothing else does.
  const auto is_singular = [&](absl::string_view header) {
    return heads_names(header) && !absl::EndsWith(HeaderKey(header), "s");
  };
  DF_ASSIGN_OR_RETURN(std::optional<TeamTable> table, FindTeamTable(text, is_singular));
  if (!table) {
    DF_ASSIGN_OR_RETURN(table, FindTeamTable(text, heads_names));
  }
  if (!table) {
    return InvalidTeamList(
        "no column is headed \"Team\"; add that header, or give the right one with --column");
  }
  if (FilledCells(table->headers()) == 1) return WithNameColumn(*std::move(table), heads_names);
  return WithNameColumn(*std::move(table), HeadsTeamNames);
}

// The cells of `row` that stand under a header, other than the name.
std::vector<std::string> DetailsIn(const TeamTable& table, const CsvRecord& row) {
  std::vector<std::string> details;
  for (size_t column = 0; column < table.headers().size(); ++column) {
    if (column == table.name_column || table.headers()[column].empty()) continue;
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
  const size_t column = table.name_column;
  if (column >= row.cells.size() || row.cells[column].empty()) {
    return InvalidTeamList("this row has no name; give it one or remove it");
  }
  DF_ASSIGN_OR_RETURN(std::string name, CleanName(row.cells[column]));
  DF_RETURN_IF_ERROR(CheckDrawsSomething(name));
  return Team{std::move(name), DetailsIn(table, row)};
}

bool HoldsEmailAddress(const std::string& name) {
  static const std::regex address(R"(\S@[^\s@]+\.[^\s@.]{2})");
  return std::regex_search(name, address);
}

bool LooksLikeSum(const std::string& name) {
  static const std::regex sum(R"((grand )?(totals?|sum|count)( teams)?[ :=(]*(\d+( teams)?\)?)?)");
  return std::regex_match(NameKey(name), sum);
}

// `lines` has the line of each team.
absl::Status CheckNoClashes(const std::vector<Team>& teams, const std::vector<int>& lines) {
  LookAlikeSet names;
  absl::flat_hash_map<std::string, int> line_of_name;
  std::string clashes;
  for (size_t i = 0; i < teams.size(); ++i) {
    const std::string& name = teams[i].name;
    if (const std::optional<std::string> twin = names.FindLike(name)) {
      absl::StrAppend(&clashes, "line ", lines[i], ": \"", name, "\" ",
                      NameKey(*twin) == NameKey(name) ? "is also" : "looks like \"" + *twin + "\"",
                      " on line ", line_of_name[*twin], "; ");
    } else {
      names.Add(name);
      line_of_name[name] = lines[i];
    }
  }
  if (clashes.empty()) return absl::OkStatus();
  return InvalidTeamList(clashes, "list each team once, under a name of its own");
}

}  // namespace

absl::StatusOr<TeamList> ParseTeamList(absl::string_view text, absl::string_view name_header) {
  const bool has_mark = absl::StartsWith(text, "\uFEFF");
  DF_ASSIGN_OR_RETURN(text, DecodeText(text));
  DF_ASSIGN_OR_RETURN(const TeamTable table, name_header.empty()
                                                 ? GuessColumn(text)
                                                 : ReadChosenColumn(text, name_header));
  TeamList list{.detail_headers = DetailsIn(table, table.rows.front()),
                .name_header = table.headers()[table.name_column],
                .style = {table.separator, has_mark, absl::StrContains(text, "\r\n")}};
  std::vector<int> lines;
  for (const CsvRecord& row : table.rows) {
    if (IsFiller(table, row)) continue;
    const std::string place = absl::StrCat("line ", row.line);
    DF_ASSIGN_OR_RETURN(Team team, At(place, ReadTeam(table, row)));
    if (name_header.empty() && HoldsEmailAddress(team.name)) {
      return InvalidTeamList(place, ": \"", team.name,
                             "\" looks like an e-mail address, and names become public; mend it, "
                             "or say which column you mean with --column");
    }
    list.teams.push_back(std::move(team));
    lines.push_back(row.line);
  }
  if (list.teams.empty())
    return InvalidTeamList("there are no teams below the header; list one on each row");
  if (LooksLikeSum(list.teams.back().name)) {
    return InvalidTeamList("line ", lines.back(), ": \"", list.teams.back().name,
                           "\" looks like a sum; remove that row or, if it is a team, move it up");
  }
  DF_RETURN_IF_ERROR(CheckNoClashes(list.teams, lines));
  return list;
}

}  // namespace darkforest
