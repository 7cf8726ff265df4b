darkforest_library(play client practice)
