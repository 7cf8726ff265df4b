darkforest_test(base game)
