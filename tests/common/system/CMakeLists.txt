darkforest_test(system system)
