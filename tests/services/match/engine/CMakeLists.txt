darkforest_test(engine replay rapidcheck)
