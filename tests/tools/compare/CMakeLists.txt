darkforest_test(compare compare)
