darkforest_library(maps sim)
