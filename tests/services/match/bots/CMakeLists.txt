darkforest_test(bots bots)
