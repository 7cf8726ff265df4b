#include "services/registry/rules/page.h"

#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/game/limits.h"
#include "services/registry/rules/fingerprint.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {

absl::StatusOr<Page> ReadPage(uint32_t page_size, absl::string_view page_token) {
  if (page_size > limits::kPageSize) {
    return Invalid("page_too_large", "page_size is at most ", limits::kPageSize);
  }
  Page page{.size = page_size == 0 ? limits::kDefaultPageSize : page_size};
  if (page_token.empty() || absl::SimpleAtoi(page_token, &page.position)) return page;
  const std::vector<absl::string_view> parts = absl::StrSplit(page_token, '-');
  PageWalk& walk = page.walk.emplace();
  if (parts.size() == 3 && absl::SimpleAtoi(parts[0], &page.position) &&
      absl::SimpleAtoi(parts[1], &walk.anchor) && absl::SimpleAtoi(parts[2], &walk.fingerprint)) {
    return page;
  }
  return Invalid("invalid_page_token",
                 "page_token must be the previous page's next_page_token, or empty");
}

std::string PageToken(uint32_t position, const PageWalk& walk) {
  return absl::StrCat(position, "-", walk.anchor, "-", walk.fingerprint);
}

absl::Status ListMoved() {
  return NotNow("list_moved",
                "the list is no longer the one that this page_token is from; start again from its "
                "first page");
}

// A token names the season that comes next. A restore takes only the latest seasons, so if that one
// is still there, so are all that were listed before it.
absl::StatusOr<v1::ListSeasonsResponse> PageOfSeasons(const Page& page,
                                                      v1::ListSeasonsResponse found) {
  const auto identity = [&found](int index) {
    return Fingerprint(found.seasons(index).id(), found.seasons(index).head().season_created_at());
  };
  if (page.walk && (found.seasons().empty() || identity(0) != page.walk->fingerprint)) {
    return ListMoved();
  }
  if (const int last = found.seasons_size() - 1; std::cmp_equal(last, page.size)) {
    found.set_next_page_token(
        PageToken(found.seasons(last).id() - 1, {.fingerprint = identity(last)}));
    found.mutable_seasons()->RemoveLast();
  }
  return found;
}

}  // namespace darkforest::registry
