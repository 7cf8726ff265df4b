darkforest_library(text core)
