darkforest_test(forecast forecast)
