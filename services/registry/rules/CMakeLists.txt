darkforest_library(season_rules game)
