darkforest_library(ctfd system)
