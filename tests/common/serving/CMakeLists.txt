darkforest_test(serving serving stubs)
