#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "common/base/status.h"
#include "services/registry/log/store.h"
#include "services/registry/store/sql_connection.h"

// Turning values into columns, and rows into values.
namespace darkforest::registry {

// A number that a caller chose may not fit a BIGINT.
inline int64_t Clamped(uint64_t number) { return std::min<uint64_t>(number, INT64_MAX); }

inline int64_t Micros(absl::Time time) { return absl::ToUnixMicros(time); }
inline absl::Time TimeOf(const SqlValue& value) { return absl::FromUnixMicros(IntOf(value)); }
inline std::string StringOf(const SqlValue& value) { return std::string(BytesOf(value)); }
inline uint32_t Uint32Of(const SqlValue& value) { return IntOf(value); }
inline uint64_t Uint64Of(const SqlValue& value) { return IntOf(value); }

// Empty if the query finds no row.
inline absl::StatusOr<std::string> SelectBytes(SqlConnection& sql, absl::string_view select,
                                               SqlRow parameters) {
  std::string bytes;
  DF_RETURN_IF_ERROR(
      sql.Read(select, parameters, [&bytes](SqlRow row) { bytes = StringOf(row[0]); }));
  return bytes;
}

// Of the `body` that `from_where` finds, up to $2 bytes from offset $1 on. Fails with kNotFound.
inline absl::StatusOr<PartSlice> SelectSlice(SqlConnection& sql, absl::string_view from_where,
                                             SqlRow parameters) {
  absl::StatusOr<PartSlice> slice = absl::NotFoundError("there is no such part");
  DF_RETURN_IF_ERROR(sql.Read(
      absl::StrCat("SELECT substr(body, CAST($1 + 1 AS INTEGER), CAST($2 AS INTEGER)),"
                   " CAST(length(body) AS BIGINT) ",
                   from_where),
      parameters, [&slice](SqlRow row) { slice = PartSlice{StringOf(row[0]), Uint64Of(row[1])}; }));
  return slice;
}

template <typename Convert, typename Item = std::invoke_result_t<Convert, SqlRow>>
absl::StatusOr<std::vector<Item>> SelectAll(SqlConnection& sql, absl::string_view select,
                                            SqlRow parameters, Convert convert) {
  std::vector<Item> items;
  DF_RETURN_IF_ERROR(
      sql.Read(select, parameters, [&](SqlRow row) { items.push_back(convert(row)); }));
  return items;
}

}  // namespace darkforest::registry
