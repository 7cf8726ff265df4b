#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "tools/pipes/descriptor.h"

namespace darkforest {

// Cuts what comes from a pipe into lines, in bounded memory.
class LineReader {
 public:
  // A longer line comes in pieces.
  static constexpr size_t kLongestLine = 16 << 10;

  struct Line {
    // Without its LF or CRLF.
    absl::string_view text;
    // Whether it is a later piece of a long line.
    bool continued = false;
  };

  LineReader() = default;
  explicit LineReader(Descriptor pipe);

  // Closed once the end has been read.
  const Descriptor& pipe() const { return pipe_; }
  uint64_t bytes_read() const { return bytes_read_; }

  // Reads once from the pipe, without waiting. Lines taken before are then of no further use.
  void Fill();

  // The next line that has been read, if any. The last needs no line ending.
  std::optional<Line> Take();

 private:
  Descriptor pipe_;
  std::string read_;
  size_t taken_ = 0;
  uint64_t bytes_read_ = 0;
  bool in_long_line_ = false;
};

}  // namespace darkforest
