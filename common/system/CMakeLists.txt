darkforest_library(system core absl::any_invocable PkgConfig::curl Threads::Threads)
