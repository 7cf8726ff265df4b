darkforest_library(rating PURE base)
