darkforest_library(season_rules PURE game rating)
