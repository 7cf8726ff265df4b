darkforest_library(compare rating sim)
