#include "common/base/compress.h"

#include <zstd.h>

#include <cstdint>

#include "common/base/check.h"

namespace darkforest {

std::string Compress(absl::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT);
  DF_CHECK(!ZSTD_isError(size));
  frame.resize(size);
  return frame;
}

absl::StatusOr<std::string> TakeCompressed(absl::string_view& frames, size_t most_bytes) {
  const size_t packed = ZSTD_findFrameCompressedSize(frames.data(), frames.size());
  if (ZSTD_isError(packed)) return absl::DataLossError("is missing or is not a zstd frame");
  const uint64_t size = ZSTD_getFrameContentSize(frames.data(), packed);
  if (size > most_bytes) return absl::ResourceExhaustedError("is too large");
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, frames.data(), packed) != size) {
    return absl::DataLossError("does not unpack");
  }
  frames.remove_prefix(packed);
  return bytes;
}

}  // namespace darkforest
