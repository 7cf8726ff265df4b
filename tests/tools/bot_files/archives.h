#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <string>
#include <vector>

#include "common/base/check.h"

namespace darkforest {

struct Packed {
  std::string path;
  // For a link, its target.
  std::string contents;
  unsigned type = AE_IFREG;
  bool hard_link = false;
};

enum class Packing { kZip, kTar, kTarGz };

// An archive of exactly these entries, however wrong they are, with no run bits.
inline std::string ArchiveOf(Packing packing, const std::vector<Packed>& entries) {
  std::string bytes;
  archive* writer = archive_write_new();
  archive_write_set_format(
      writer, packing == Packing::kZip ? ARCHIVE_FORMAT_ZIP : ARCHIVE_FORMAT_TAR_GNUTAR);
  if (packing == Packing::kTarGz) archive_write_add_filter_gzip(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto append = [](archive*, void* out, const void* data, size_t size) -> la_ssize_t {
    static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  DF_CHECK(archive_write_open(writer, &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const Packed& packed : entries) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, packed.path.c_str());
    archive_entry_set_mode(entry, packed.type | 0644);
    if (packed.type == AE_IFLNK) archive_entry_set_symlink(entry, packed.contents.c_str());
    if (packed.hard_link) archive_entry_set_hardlink(entry, packed.contents.c_str());
    const bool has_data = packed.type == AE_IFREG && !packed.hard_link;
    archive_entry_set_size(entry, has_data ? std::ssize(packed.contents) : 0);
    DF_CHECK(archive_write_header(writer, entry) >= ARCHIVE_WARN);
    if (has_data) archive_write_data(writer, packed.contents.data(), packed.contents.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes;
}

}  // namespace darkforest
