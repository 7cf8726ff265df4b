darkforest_test(pipes pipes)
