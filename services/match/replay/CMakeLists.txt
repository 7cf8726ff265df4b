darkforest_library(replay engine PkgConfig::zstd)
