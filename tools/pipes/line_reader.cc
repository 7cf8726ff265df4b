#include "tools/pipes/line_reader.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "absl/strings/strip.h"

namespace darkforest {

LineReader::LineReader(Descriptor pipe) : pipe_(std::move(pipe)) {
  // A program can open its own pipe, and take back what made it ready.
  fcntl(pipe_.number(), F_SETFL, O_NONBLOCK);
}

void LineReader::Fill() {
  read_.erase(0, std::exchange(taken_, 0));
  // As much as a pipe holds, so that one call takes all that has been written.
  std::array<char, 64 << 10> block;
  const ssize_t size = read(pipe_.number(), block.data(), block.size());
  if (size > 0) {
    read_.append(block.data(), size);
    bytes_read_ += size;
  } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
    pipe_.Close();
  }
}

std::optional<LineReader::Line> LineReader::Take() {
  const absl::string_view rest = absl::string_view(read_).substr(taken_, kLongestLine);
  const size_t end = rest.find('\n');
  const bool whole = end != absl::string_view::npos;
  if (!whole && rest.size() < kLongestLine && (pipe_.open() || rest.empty())) return std::nullopt;
  taken_ += whole ? end + 1 : rest.size();
  return Line{absl::StripSuffix(rest.substr(0, end), "\r"), std::exchange(in_long_line_, !whole)};
}

}  // namespace darkforest
