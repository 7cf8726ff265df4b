darkforest_test(maps maps)
