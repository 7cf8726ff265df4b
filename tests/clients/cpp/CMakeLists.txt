darkforest_test(client client)
