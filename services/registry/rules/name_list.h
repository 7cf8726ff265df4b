#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "services/registry/rules/player.h"

namespace darkforest::registry {

// One line of text for each player, end to end, so that a search is one pass over memory.
class NameList {
 public:
  void Add(absl::string_view line) {
    absl::StrAppend(&text_, line, "\n");
    ends_.push_back(text_.size());
  }

  // Costs a pass over the later lines.
  void Replace(PlayerNumber player, absl::string_view line) {
    const size_t old_size = (*this)[player].size();
    text_.replace(ends_[player.value() - 1], old_size, line.data(), line.size());
    for (size_t i = player.value(); i < ends_.size(); ++i) ends_[i] += line.size() - old_size;
  }

  absl::string_view operator[](PlayerNumber player) const {
    const uint32_t begin = ends_[player.value() - 1];
    return absl::string_view(text_).substr(begin, ends_[player.value()] - begin - 1);
  }

  // The players whose lines contain `part`, which must be neither empty nor hold a line feed.
  std::vector<PlayerNumber> Search(absl::string_view part) const {
    std::vector<PlayerNumber> found;
    auto end = ends_.begin();
    for (size_t at = 0; (at = text_.find(part.data(), *end, part.size())) != std::string::npos;) {
      end = std::find_if(end, ends_.end(), [at](uint32_t line_end) { return line_end > at; });
      found.emplace_back(end - ends_.begin());
    }
    return found;
  }

 private:
  std::string text_;
  std::vector<uint32_t> ends_ = {0};
};

}  // namespace darkforest::registry
