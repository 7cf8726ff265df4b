darkforest_test(retelling retelling bots system)
