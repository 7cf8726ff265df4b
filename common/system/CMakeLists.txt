darkforest_library(system game absl::any_invocable PkgConfig::curl Threads::Threads)
