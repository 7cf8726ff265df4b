#pragma once

#include <termios.h>

#include <optional>
#include <stop_token>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace darkforest::play {

// Takes over the terminal, and puts it back as it was when destroyed. If stdin is a pipe or a file,
// keys are read from that, and if stdout is, pages follow one another.
class Terminal {
 public:
  // With `full_screen` false, pages follow one another on a terminal too.
  explicit Terminal(bool full_screen);
  Terminal(const Terminal&) = delete;
  ~Terminal();

  bool full_screen() const { return full_screen_; }

  void ShowPage(absl::string_view lines) const;

  // The next byte typed, if one comes before `deadline` and `stop`. The end of the input is a stop.
  static std::optional<char> ReadByte(absl::Time deadline, const std::stop_source& stop);

  // Forgets keys that were pressed and not yet read.
  static void DropKeys();

 private:
  const bool full_screen_;
  std::optional<termios> saved_;
};

}  // namespace darkforest::play
