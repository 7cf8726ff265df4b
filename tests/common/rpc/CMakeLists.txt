darkforest_test(rpc rpc stubs)
