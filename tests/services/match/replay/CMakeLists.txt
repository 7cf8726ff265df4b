darkforest_test(replay replay bots system)
