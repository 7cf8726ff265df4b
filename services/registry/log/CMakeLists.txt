darkforest_library(registry_log PURE season_rules absl::cleanup)
