darkforest_test(web web)
