darkforest_test(sim sim)
