darkforest_test(host host)
