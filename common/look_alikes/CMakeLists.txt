darkforest_library(look_alikes PURE game PkgConfig::icu)
