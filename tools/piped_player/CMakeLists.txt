darkforest_library(piped_player client pipes)
