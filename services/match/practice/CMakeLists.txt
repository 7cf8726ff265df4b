darkforest_library(practice host)
