darkforest_library(season_rules PURE game look_alikes rating)
