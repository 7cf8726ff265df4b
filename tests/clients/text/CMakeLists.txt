darkforest_test(text text)
