darkforest_test(core core)
