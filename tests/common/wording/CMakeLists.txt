darkforest_test(wording wording)
