darkforest_test(http http)
