darkforest_test(audit audit bots)
