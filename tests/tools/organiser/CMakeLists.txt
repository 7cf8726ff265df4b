darkforest_test(organiser organiser)
