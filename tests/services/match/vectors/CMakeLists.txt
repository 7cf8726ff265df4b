darkforest_test(match_vectors replay system LABEL vectors)
