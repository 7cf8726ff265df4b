#pragma once

#include <optional>
#include <string>
#include <utility>

#include "absl/container/btree_set.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// Which names a reader would take for each other, by ICU's list of confusable characters. That list
// changes with ICU's version, so nothing here may be stored, or used in a decision that an audit
// makes again.
namespace darkforest {

// Two names look alike if their LookOf is the same, or that of their NameKey is. So "Team I" is
// like "Team l", which is "Team L" in another case, and yet "Team I" is unlike "Team L". Spaces and
// whatever else draws nothing are left out.
std::string LookOf(absl::string_view text);

// Refuses a name that draws nothing with `invalid_name`.
absl::Status CheckDrawsSomething(absl::string_view name);

// Names, among which one can be found by its look. It can hold a name more than once.
class LookAlikeSet {
 public:
  void Add(absl::string_view name);
  // Removes one copy, if there is any.
  void Remove(absl::string_view name);
  // A name that is `name` or looks like it.
  std::optional<std::string> FindLike(absl::string_view name) const;

 private:
  // Each entry is a look and its name.
  absl::btree_multiset<std::pair<std::string, std::string>> in_any_case_;
  absl::btree_multiset<std::pair<std::string, std::string>> as_written_;
};

}  // namespace darkforest
