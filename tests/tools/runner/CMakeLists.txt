darkforest_test(runner runner)
