darkforest_library(load client serving)
