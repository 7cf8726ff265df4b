#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/string_view.h"
#include "common/core/limits.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {

// The part of a list that a request asks for.
struct Page {
  uint32_t size = 0;
  // The number that the page's token spells; 0 for the first page.
  uint32_t position = 0;
};

inline absl::StatusOr<Page> ReadPage(uint32_t page_size, absl::string_view page_token) {
  if (page_size > limits::kPageSize) {
    return Invalid("page_too_large", "page_size is at most ", limits::kPageSize);
  }
  Page page{.size = page_size == 0 ? limits::kDefaultPageSize : page_size};
  if (!page_token.empty() && !absl::SimpleAtoi(page_token, &page.position)) {
    return Invalid("invalid_page_token",
                   "page_token must be the previous page's next_page_token, or empty");
  }
  return page;
}

}  // namespace darkforest::registry
