#include "tools/play/terminal.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"

namespace darkforest::play {
namespace {

constexpr absl::string_view kEnterScreen = "\x1b[?1049h\x1b[?25l";
constexpr absl::string_view kLeaveScreen = "\x1b[?25h\x1b[?1049l";
constexpr absl::Duration kNoticeStopWithin = absl::Milliseconds(50);

}  // namespace

Terminal::Terminal(bool full_screen) : full_screen_(full_screen && isatty(STDOUT_FILENO) != 0) {
  if (termios settings; tcgetattr(STDIN_FILENO, &settings) == 0) {
    saved_ = settings;
    settings.c_lflag &= ~(ICANON | ECHO);
    // Ctrl-Z is disabled, since it would leave the shell with these terminal settings.
    settings.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &settings);
  }
  if (full_screen_) std::cout << kEnterScreen << std::flush;
}

Terminal::~Terminal() {
  if (full_screen_) std::cout << kLeaveScreen << std::flush;
  if (saved_) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*saved_);
}

void Terminal::ShowPage(absl::string_view lines) const {
  if (full_screen_) {
    // Writing over the last page, rather than clearing it, does not flicker.
    std::cout << "\x1b[H" << absl::StrReplaceAll(lines, {{"\n", "\x1b[K\n"}}) << "\x1b[J";
  } else {
    std::cout << lines;
  }
  std::cout.flush();
}

std::optional<char> Terminal::ReadByte(absl::Time deadline, const std::stop_source& stop) {
  do {
    const absl::Duration wait =
        std::clamp(deadline - absl::Now(), absl::ZeroDuration(), kNoticeStopWithin);
    pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, absl::ToInt64Milliseconds(wait)) <= 0) continue;
    if (char byte; read(STDIN_FILENO, &byte, 1) == 1) return byte;
    stop.request_stop();
  } while (absl::Now() < deadline && !stop.stop_requested());
  return std::nullopt;
}

void Terminal::DropKeys() { tcflush(STDIN_FILENO, TCIFLUSH); }

}  // namespace darkforest::play
