darkforest_library(store system PkgConfig::pq PkgConfig::sqlite)
