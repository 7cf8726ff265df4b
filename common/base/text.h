#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// Users' text, which may be any bytes.
namespace darkforest {

bool IsUtf8(absl::string_view text);

// The text in a file's bytes, without a byte-order mark. Refuses any other encoding than UTF-8 with
// `wrong_encoding`.
absl::StatusOr<absl::string_view> DecodeText(absl::string_view bytes);

// Text made safe to print on one line of a terminal or log. Each character that controls, breaks or
// turns a line, and each byte that is not UTF-8, becomes U+FFFD.
std::string Printable(absl::string_view text);

// The first character of UTF-8 `text` that Printable would replace.
std::optional<int32_t> FirstUnprintable(absl::string_view text);

// The first `length` characters of `text`.
absl::string_view FirstCharacters(absl::string_view text, size_t length);

// How many columns of a terminal `text` fills.
int DisplayWidth(absl::string_view text);

}  // namespace darkforest
