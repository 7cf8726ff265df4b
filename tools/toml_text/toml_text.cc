#include "tools/toml_text/toml_text.h"

#include "absl/strings/str_replace.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace darkforest {

absl::StatusOr<toml::table> ParseToml(absl::string_view bytes, absl::string_view reason,
                                      absl::string_view advice) {
  DF_ASSIGN_OR_RETURN(const absl::string_view text, DecodeText(bytes));
  try {
    // Text from a web page has no-break spaces, which neither TOML nor a shell takes for spaces.
    return toml::parse(absl::StrReplaceAll(text, {{"\u00A0", " "}, {"\r\n", "\n"}, {"\r", "\n"}}));
  } catch (const toml::parse_error& error) {
    return Refusal(absl::StatusCode::kInvalidArgument, reason, "line ", error.source().begin.line,
                   ", column ", error.source().begin.column, ": ", Printable(error.what()), ". ",
                   advice);
  }
}

}  // namespace darkforest
