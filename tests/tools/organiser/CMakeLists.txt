darkforest_test(organiser organiser sim)
