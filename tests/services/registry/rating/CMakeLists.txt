darkforest_test(rating rating)
