darkforest_library(practice PURE host)
