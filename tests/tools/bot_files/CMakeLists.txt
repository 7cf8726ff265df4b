darkforest_test(bot_files bot_files)
