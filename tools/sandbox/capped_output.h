#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace darkforest {

// Keeps the start and the end of what a program prints.
class CappedOutput {
 public:
  // `line` may hold any bytes.
  void Add(absl::string_view line);

  // Safe to print, and no longer than limits::kBotOutputBytes.
  std::string Text() const;

 private:
  std::string head_;
  std::string tail_;
  bool dropped_ = false;
};

}  // namespace darkforest
