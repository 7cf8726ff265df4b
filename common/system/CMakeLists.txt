darkforest_library(system core PkgConfig::curl Threads::Threads)
