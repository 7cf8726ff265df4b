darkforest_library(trial local sim)
