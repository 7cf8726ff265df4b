darkforest_test(time_limit)
