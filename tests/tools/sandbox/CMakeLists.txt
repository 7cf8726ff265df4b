darkforest_test(sandbox sandbox starters)
