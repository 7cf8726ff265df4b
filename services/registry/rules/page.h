#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "darkforest/v1/registry_service.pb.h"

// Page tokens. A walk is the series of pages that a caller gets by passing each token back. Its
// token carries all that is known about it, so any replica can give the next page.
namespace darkforest::registry {

// What ties the pages of one walk together.
struct PageWalk {
  // The second that the standings are shown at, or the number of the first match that was listed.
  int64_t anchor = 0;
  // Of what must not change if the walk is to go on.
  uint64_t fingerprint = 0;
};

// The part of a list that a request asks for.
struct Page {
  uint32_t size = 0;
  // Where it starts, in the list's own terms; 0 is the beginning.
  uint32_t position = 0;
  // Empty if the page starts a walk: its token is empty, or only a position.
  std::optional<PageWalk> walk;
};

absl::StatusOr<Page> ReadPage(uint32_t page_size, absl::string_view page_token);
std::string PageToken(uint32_t position, const PageWalk& walk);

// The refusal for a walk that cannot go on without missing or repeating an item.
absl::Status ListMoved();

// Makes a page out of the seasons that follow `page.position`. Give it one more than `page.size`,
// if there are that many.
absl::StatusOr<v1::ListSeasonsResponse> PageOfSeasons(const Page& page,
                                                      v1::ListSeasonsResponse found);

}  // namespace darkforest::registry
