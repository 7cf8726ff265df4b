darkforest_test(practice practice)
