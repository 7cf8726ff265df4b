darkforest_test(season_vectors season_rules system LABEL vectors)
