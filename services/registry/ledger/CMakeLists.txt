darkforest_library(ledger season_rules absl::any_invocable absl::cleanup)
