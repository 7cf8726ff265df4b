darkforest_test(play play)
