darkforest_test(game game)
