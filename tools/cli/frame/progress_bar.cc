#include "tools/cli/frame/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/wording/wording.h"

namespace darkforest::cli {
namespace {

constexpr absl::string_view kEraseLine = "\r\x1b[K";
constexpr int kBarCells = 30;
constexpr absl::Duration kRedrawEvery = absl::Milliseconds(100);

}  // namespace

ProgressBar::ProgressBar(std::string unit, uint64_t total)
    : unit_(std::move(unit)),
      total_(total),
      visible_(isatty(STDERR_FILENO) != 0),
      started_(absl::Now()),
      drawn_(started_) {}

ProgressBar::~ProgressBar() {
  if (drawn_ != started_) std::cerr << kEraseLine;
}

void ProgressBar::Advance(uint64_t count) {
  if (!visible_) return;
  const std::lock_guard lock(mutex_);
  done_ = std::min(total_, done_ + count);
  const absl::Time now = absl::Now();
  if (done_ == 0 || now - drawn_ < kRedrawEvery) return;
  drawn_ = now;
  const double share = static_cast<double>(done_) / total_;
  std::string bar;
  for (int cell = 0; cell < kBarCells; ++cell) bar += cell + 1 <= share * kBarCells ? "█" : "░";
  const absl::Duration left = (now - started_) * (1 / share - 1);
  std::cerr << absl::StrCat(kEraseLine, bar, " ", done_, " of ", total_, " ", unit_, ", ",
                            RoughSpan(absl::ToInt64Seconds(left)), " left");
}

}  // namespace darkforest::cli
