darkforest_library(replay PURE engine PkgConfig::zstd)
