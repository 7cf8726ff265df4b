darkforest_library(game base messages)
