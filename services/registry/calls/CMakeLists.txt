darkforest_library(registry_calls PURE registry_leases absl::any_invocable)
