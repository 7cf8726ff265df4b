darkforest_library(bots PURE engine)
