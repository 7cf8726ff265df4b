darkforest_library(registry_log season_rules absl::cleanup)
