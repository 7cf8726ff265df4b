darkforest_library(core
  messages absl::flat_hash_map absl::flat_hash_set absl::btree absl::statusor absl::str_format
  absl::strings absl::time PkgConfig::utf8proc ${CRYPTOPP_LIBRARY})
