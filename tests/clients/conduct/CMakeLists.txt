darkforest_test(conduct conduct)
