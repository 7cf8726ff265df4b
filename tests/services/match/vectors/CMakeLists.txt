darkforest_test(match_vectors retelling system LABEL vectors)
