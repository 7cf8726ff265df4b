darkforest_library(conduct replay)
