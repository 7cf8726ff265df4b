darkforest_test(season_rules audit season_rules)
add_subdirectory(vectors)
