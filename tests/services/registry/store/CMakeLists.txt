darkforest_test(store store WITH_POSTGRES)
