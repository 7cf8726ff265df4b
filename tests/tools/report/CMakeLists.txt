darkforest_test(report report)
