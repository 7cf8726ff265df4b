darkforest_library(season_rules core)
