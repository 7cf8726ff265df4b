darkforest_library(bots engine)
