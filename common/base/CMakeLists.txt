darkforest_library(base PURE
  absl::flat_hash_map absl::flat_hash_set absl::btree absl::statusor absl::str_format absl::strings
  absl::time protobuf::libprotobuf PkgConfig::utf8proc PkgConfig::zstd ${CRYPTOPP_LIBRARY})
